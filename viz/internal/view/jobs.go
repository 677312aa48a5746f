package view

import "ringscope/viz/internal/result"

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
type OneTimeJob[J result.Job[R], R any] struct {
	Job  J
	Busy bool
	slot *result.Slot[J, R]
}

// Start begins a job, even the same one again.
func (r *OneTimeJob[J, R]) Start(e *Env, job J) {
	// Use a new slot, so that a late result of the previous job is not taken for this one's.
	*r = OneTimeJob[J, R]{Job: job, Busy: true, slot: &result.Slot[J, R]{}}
	e.UI.Redraw()
}

// Finished returns the result, in the one pass in which it arrives. A failure is shown instead.
// Call it in every pass.
func (r *OneTimeJob[J, R]) Finished(e *Env) *R {
	if !r.Busy {
		return nil
	}
	if Await(e, r.slot, r.Job); !r.slot.Fresh() {
		return nil
	}
	r.Busy = false
	e.UI.Redraw()
	if r.slot.Err != nil {
		e.Shell.Fail(r.slot.Err)
	}
	return r.slot.Ready()
}
