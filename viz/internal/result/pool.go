// Package result turns scenarios into plain results, off the frame: in
// goroutines on the desktop and in Web Workers in the browser.
//
// A view keeps a Slot for each result that it shows, and tells it in every pass
// which Job it wants. Jobs and results cross to a worker with encoding/gob.
package result

import (
	"context"
	"encoding/gob"
	"sync"
	"time"
)

// A Job asks for one result.
type Job interface {
	run(ctx context.Context, w *Work) (any, error)
}

// A Request is a Job that can be told from the last one.
type Request interface {
	Job
	comparable
}

// register lets a job and its result cross to a worker and back.
func register(job Job, result any) {
	gob.Register(job)
	gob.Register(result)
}

// A Message is news of a job.
type Message struct {
	ID       uint64
	Progress float64
	// Result may come before Done too, as a first rough answer.
	Result any
	Done   bool
	Err    string
	// Lost says that the job's worker died, so that another might succeed.
	Lost bool
}

// A Runner runs jobs somewhere, and sends its Messages to a function.
type Runner interface {
	Start(id uint64, job Job)
	Cancel(id uint64)
}

// patience is how long an outdated job may run on. During a drag every frame
// brings a newer request, and cancelling at once would never show a result.
const patience = 150 * time.Millisecond

// A Pool connects Slots to a Runner. All but its inbox belongs to one goroutine.
type Pool struct {
	runner         Runner
	now            time.Duration
	lastID, sentID uint64
	active         map[uint64]*ticket

	mu    sync.Mutex
	inbox []Message
}

// A ticket is a running job.
type ticket struct {
	// unsent is the job until the end of the pass, during which an edit may still replace it.
	unsent   Job
	started  time.Duration
	receive  func(Message)
	drop     func()
	wanted   bool // its slot was used in this pass
	outdated bool
	slow     bool
}

// NewPool returns a Pool whose runner comes from start.
func NewPool(start func(deliver func(Message)) Runner) *Pool {
	p := &Pool{active: map[uint64]*ticket{}}
	p.runner = start(func(m Message) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.inbox = append(p.inbox, m)
	})
	return p
}

// Poll hands news to the slots, and reports whether a pass should follow.
func (p *Pool) Poll(now time.Duration) bool {
	p.now = now
	p.mu.Lock()
	inbox := p.inbox
	p.inbox = nil
	p.mu.Unlock()

	changed := false
	for _, m := range inbox {
		if t := p.active[m.ID]; t != nil {
			if m.Done {
				delete(p.active, m.ID)
			}
			t.receive(m)
			changed = true
		}
	}
	for id, t := range p.active {
		if t.outdated && now-t.started > patience {
			p.cancel(id)
			changed = true
		} else if !t.slow && now-t.started > patience {
			t.slow, changed = true, true // so that its result is dimmed, even if it says nothing
		}
	}
	return changed
}

// EndPass cancels the jobs that nothing asked for since the last call, and starts the new ones in order.
func (p *Pool) EndPass() {
	for id, t := range p.active {
		if !t.wanted {
			p.cancel(id)
		}
		t.wanted = false
	}
	for ; p.sentID < p.lastID; p.sentID++ {
		t := p.active[p.sentID+1]
		p.runner.Start(p.sentID+1, t.unsent)
		t.unsent = nil
	}
}

// Busy reports whether any job is running.
func (p *Pool) Busy() bool { return len(p.active) > 0 }

func (p *Pool) cancel(id uint64) {
	p.active[id].drop()
	delete(p.active, id)
	p.runner.Cancel(id)
}
