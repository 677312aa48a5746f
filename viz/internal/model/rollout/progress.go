package rollout

import "context"

// Progress receives the fraction of a call's work that is done. It may be nil.
type Progress func(done float64)

// reportEvery is how many keys a set-up loop handles between reports.
const reportEvery = 1 << 14

// task is one part of a call's work. It maps its own progress, 0 to 1, onto the call's.
type task struct {
	ctx        context.Context
	progress   Progress
	from, span float64
}

func newTask(ctx context.Context, progress Progress) task {
	return task{ctx: ctx, progress: progress, span: 1}
}

// part returns the task that covers the given fractions of this one.
func (t task) part(from, to float64) task {
	t.from, t.span = t.from+from*t.span, (to-from)*t.span
	return t
}

// step returns the i-th of n equal parts.
func (t task) step(i, n int) task { return t.part(float64(i)/float64(n), float64(i+1)/float64(n)) }

// report passes progress on, and returns the context's error.
func (t task) report(done float64) error {
	if t.progress != nil {
		t.progress(min(1, t.from+done*t.span))
	}
	return t.ctx.Err()
}

// each calls do for 0 to n-1, reporting as it goes.
func (t task) each(n int, do func(i int)) error {
	for i := range n {
		if i%reportEvery == 0 {
			if err := t.report(float64(i) / float64(n)); err != nil {
				return err
			}
		}
		do(i)
	}
	return nil
}
