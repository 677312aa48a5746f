package view

import (
	"slices"

	"ringscope/viz/internal/result"
)

// Await requests a job in a slot, and shows its progress when it is slow.
// It reports whether the slot's last result is stale: old enough to be dimmed.
func Await[J result.Job[R], R any](e *Env, slot *result.Slot[J, R], job J) (stale bool) {
	slot.Want(e.Jobs, job)
	if !slot.Slow(e.Jobs) {
		return false
	}
	if e.Waiting < 0 || slot.Progress < e.Waiting {
		e.Waiting = slot.Progress
	}
	return true
}

// A OneTimeJob is a job that the user asks for once, such as reading a file.
// It finishes whichever view is shown, and must not be copied while it runs.
type OneTimeJob[J result.Job[R], R any] struct {
	Job  J
	Busy bool
	// Err says why the job failed. It is shown as a message, unless the owner sets Quiet to show it itself.
	Err   error
	Quiet bool

	slot *result.Slot[J, R]
	done func(*R)
}

type oneTimeJob interface{ poll(e *Env) }

// Start begins a job, even the same one again, and calls done with its result in a later pass.
func (r *OneTimeJob[J, R]) Start(e *Env, job J, done func(*R)) {
	// Use a new slot, so that a late result of the previous job is not taken for this one's.
	*r = OneTimeJob[J, R]{Job: job, Busy: true, Quiet: r.Quiet, slot: &result.Slot[J, R]{}, done: done}
	r.enlist(e)
	e.UI.Redraw()
}

func (r *OneTimeJob[J, R]) enlist(e *Env) {
	if !slices.Contains(e.oneTimeJobs, oneTimeJob(r)) {
		e.oneTimeJobs = append(e.oneTimeJobs, r)
	}
}

func (r *OneTimeJob[J, R]) poll(e *Env) {
	if !r.Busy {
		return
	}
	if Await(e, r.slot, r.Job); !r.slot.Fresh() {
		r.enlist(e)
		return
	}
	r.Busy, r.Err = false, r.slot.Err
	e.UI.Redraw()
	if r.Err == nil {
		r.done(r.slot.Result)
	} else if !r.Quiet {
		e.Shell.Fail(r.Err)
	}
}

// PollOneTimeJobs keeps them running, and delivers their results. The shell calls it in every pass.
func (e *Env) PollOneTimeJobs() {
	jobs := e.oneTimeJobs
	e.oneTimeJobs = nil
	for _, job := range jobs {
		job.poll(e)
	}
}
