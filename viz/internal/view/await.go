package view

import "ringscope/viz/internal/result"

// Await keeps a slot working on a job, and shows its progress when it is slow.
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

// StaleOpacity dims a result while its successor is computed.
const StaleOpacity = 0.4

// Dimmed runs draw, faintly if what it draws is stale.
func (e *Env) Dimmed(stale bool, draw func()) {
	if stale {
		e.Faded(StaleOpacity, draw)
	} else {
		draw()
	}
}

// An Errand is a job that the user asks for once, such as reading a file.
type Errand[J result.Job[R], R any] struct {
	Job  J
	Busy bool
	slot *result.Slot[J, R]
}

// Start begins a job, even the same one again.
func (r *Errand[J, R]) Start(e *Env, job J) {
	// A new slot, so that what is left of the last job can only reach the old one.
	*r = Errand[J, R]{Job: job, Busy: true, slot: &result.Slot[J, R]{}}
	e.Redraw()
}

// Finished returns the result, in the one pass in which it arrives. A failure is shown instead.
// Call it in every pass.
func (r *Errand[J, R]) Finished(e *Env) *R {
	if !r.Busy {
		return nil
	}
	if Await(e, r.slot, r.Job); !r.slot.Fresh() {
		return nil
	}
	r.Busy = false
	e.Redraw()
	if r.slot.Err != nil {
		e.Fail(r.slot.Err)
	}
	return r.slot.Ready()
}
