package result

import (
	"errors"
	"time"
)

// A Slot holds the latest result of one kind of job. The zero Slot is ready to use.
type Slot[J Request, R any] struct {
	// Result answers For, which is an earlier job until the slot is Fresh.
	Result *R
	For    J
	// Err says why the wanted job failed.
	Err error
	// Progress is how far the running job has come, from 0 to 1.
	Progress float64

	wanted, running, finished J
	anyFinished, retried      bool
	ticket                    *ticket
	staleSince                time.Duration
}

// Want asks for the result of job; call it in every pass that shows the result.
func (s *Slot[J, R]) Want(p *Pool, job J) {
	if s.Fresh() {
		s.staleSince = p.now
	}
	if job != s.wanted {
		s.wanted, s.retried = job, false
	}
	if s.ticket == nil && !s.Fresh() {
		s.start(p, job)
	}
	if s.ticket != nil && s.ticket.unsent != nil {
		s.running, s.ticket.unsent = job, job
	}
	if s.ticket != nil {
		s.ticket.wanted, s.ticket.outdated = true, s.running != job
	}
}

func (s *Slot[J, R]) start(p *Pool, job J) {
	s.running, s.Progress, s.Err, s.anyFinished = job, 0, nil, false
	s.ticket = &ticket{unsent: job, started: p.now, receive: s.receive, drop: func() { s.ticket = nil }}
	p.lastID++
	p.active[p.lastID] = s.ticket
}

func (s *Slot[J, R]) receive(m Message) {
	s.Progress = max(s.Progress, m.Progress)
	if m.Result != nil {
		s.Result, s.For = m.Result.(*R), s.running
	}
	if !m.Done {
		return
	}
	s.ticket = nil
	if m.Lost && !s.retried {
		s.retried = true
		return
	}
	s.finished, s.anyFinished = s.running, true
	if m.Err != "" && s.running == s.wanted {
		s.Err = errors.New(m.Err)
	} else if m.Err != "" {
		s.anyFinished = false
	}
}

// Fresh reports whether the wanted job has finished, with Result or with Err.
func (s *Slot[J, R]) Fresh() bool { return s.anyFinished && s.finished == s.wanted }

// Ready returns the result if it is the whole answer to the wanted job, else nil.
func (s *Slot[J, R]) Ready() *R {
	if !s.Fresh() || s.Err != nil {
		return nil
	}
	return s.Result
}

// Slow reports whether the wanted job has kept the user waiting long enough to say so.
func (s *Slot[J, R]) Slow(p *Pool) bool {
	return s.ticket != nil && !s.Fresh() && p.now-s.staleSince > patience && (p.now-s.ticket.started > patience || s.Progress > 0)
}
