package job

import (
	"errors"
	"time"
)

// A Slot holds the latest result of one kind of job. The zero Slot is ready to use.
type Slot[J Job[W, R], W, R any] struct {
	// Result answers For, which is an earlier job until the slot is Fresh.
	Result *R
	For    J
	// Err says why the wanted job failed.
	Err error
	// Progress is how far the running job has come, from 0 to 1.
	Progress float64

	wanted, running, finished J
	anyFinished, retried      bool
	run                       *run
	staleSince                time.Duration
}

// Want asks for the result of job; call it in every pass that shows the result.
func (s *Slot[J, W, R]) Want(scheduler *Scheduler, job J) {
	if s.Fresh() {
		s.staleSince = scheduler.now
	}
	if job != s.wanted {
		s.wanted, s.retried = job, false
	}
	if s.run == nil && !s.Fresh() {
		s.start(scheduler, job)
	}
	if s.run != nil && s.run.unsent != nil {
		s.running, s.run.unsent = job, job
	}
	if s.run != nil {
		s.run.wanted, s.run.outdated = true, s.running != job
	}
}

func (s *Slot[J, W, R]) start(scheduler *Scheduler, job J) {
	s.running, s.Progress, s.Err, s.anyFinished = job, 0, nil, false
	s.run = &run{unsent: job, started: scheduler.now, receive: s.receive, drop: func() { s.run = nil }}
	scheduler.lastID++
	scheduler.active[scheduler.lastID] = s.run
}

func (s *Slot[J, W, R]) receive(m Message) {
	s.Progress = max(s.Progress, m.Progress)
	if m.Result != nil {
		s.Result, s.For = m.Result.(*R), s.running
	}
	if !m.Done {
		return
	}
	s.run = nil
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
func (s *Slot[J, W, R]) Fresh() bool { return s.anyFinished && s.finished == s.wanted }

// Ready returns the result if it is the whole answer to the wanted job, else nil.
func (s *Slot[J, W, R]) Ready() *R {
	if !s.Fresh() || s.Err != nil {
		return nil
	}
	return s.Result
}

// Slow reports whether the wanted job has kept the user waiting long enough to say so.
func (s *Slot[J, W, R]) Slow(scheduler *Scheduler) bool {
	return s.run != nil && !s.Fresh() && scheduler.now-s.staleSince > gracePeriod && (scheduler.now-s.run.started > gracePeriod || s.Progress > 0)
}
