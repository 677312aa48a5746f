// Package job runs work off the frame: in goroutines on the desktop, and in Web
// Workers in the browser. It knows no particular job; package result has them.
//
// A view keeps a [Slot] for each result that it shows, and tells it in every pass
// which job it wants. The [Scheduler] starts and cancels those jobs on a [Runner].
package job

import (
	"encoding/gob"
	"fmt"
	"reflect"
)

// A Job asks for one result of type R, and is given a W to work with.
// Equal jobs must give equal results.
type Job[W, R any] interface {
	comparable
	Run(w W) (*R, error)
}

// A Message is news of a running job.
type Message struct {
	ID       uint64
	Progress float64
	// Result may also come before Done, as a first rough answer.
	Result any
	Done   bool
	Err    string
	// Lost says that the job's worker died, so that another might succeed.
	Lost bool
}

// A Runner runs jobs somewhere, and sends its Messages to a function.
type Runner interface {
	Start(id uint64, job any)
	Cancel(id uint64)
}

// A Registry finds the Run method of a job that has arrived without its static type.
type Registry[W any] map[reflect.Type]func(w W, job any) (any, error)

// Register adds a kind of job to r, and lets it and its result cross to a worker and back.
func Register[J Job[W, R], W, R any](r Registry[W], job J) {
	gob.Register(job)
	gob.Register(new(R))
	r[reflect.TypeFor[J]()] = func(w W, job any) (any, error) { return job.(J).Run(w) }
}

// Run runs a job. It refuses an unregistered one everywhere, and not only in the browser.
func (r Registry[W]) Run(w W, job any) (any, error) {
	run := r[reflect.TypeOf(job)]
	if run == nil {
		return nil, fmt.Errorf("internal error: the job %T is not registered", job)
	}
	return run(w, job)
}
