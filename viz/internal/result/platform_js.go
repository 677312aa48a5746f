package result

import (
	"context"
	"errors"
	"syscall/js"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

// yield returns after the worker's event loop has had a turn. WebAssembly has
// no preemption, so only then can a cancellation or another job arrive.
func yield() {
	resumed := make(chan struct{})
	resume := js.FuncOf(func(js.Value, []js.Value) any {
		close(resumed)
		return nil
	})
	defer resume.Release()
	js.Global().Call("ringscopeYield", resume)
	<-resumed
}

const (
	// sharedPoints is where starting more workers pays.
	sharedPoints = 24 << 20
	// sharedScratchBytes is the memory that all the workers of a sweep divide.
	sharedScratchBytes = 240 << 20
	maxWorkers         = 4
)

// measurePart is the share of a sweep that an extra worker does.
type measurePart struct {
	Ring                           scenario.Ring
	Part, Parts, Bins, MemoryBytes int
}

func init() { register(measurePart{}, &ring.Stats{}) }

func (j measurePart) options(progress func(float64)) ring.Options {
	return ring.Options{Part: j.Part, Parts: j.Parts, Bins: j.Bins, MemoryBytes: j.MemoryBytes, Progress: progress}
}

func (j measurePart) run(ctx context.Context, w *Work) (any, error) {
	r, err := w.Build(j.Ring)
	if err != nil {
		return nil, err
	}
	return r.Measure(ctx, j.options(w.Progress))
}

// sweep measures a ring, a huge one with extra workers. They end with the
// sweep, which is the only way to give their memory back.
func (w *Work) sweep(ctx context.Context, spec scenario.Ring, r *ring.Ring, options ring.Options) (*ring.Stats, error) {
	parts := min(js.Global().Call("ringscopeCores").Int(), maxWorkers)
	if parts < 2 || pointsOf(r) < sharedPoints {
		return r.Measure(ctx, options)
	}
	own := measurePart{Ring: spec, Parts: parts, Bins: options.Bins, MemoryBytes: sharedScratchBytes / parts}
	finished := make(chan Message, parts)
	for part := 1; part < parts; part++ {
		extra := newWorker(engineProgram, func(m Message) {
			if m.Done {
				finished <- m
			}
		})
		defer extra.stop()
		job := own
		job.Part = part
		extra.Start(uint64(part), job)
	}

	results := make([]*ring.Stats, parts)
	var err error
	if results[0], err = r.Measure(ctx, own.options(options.Progress)); err != nil {
		return nil, err
	}
	for range parts - 1 {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case m := <-finished:
			if m.Lost {
				own.Part = int(m.ID)
				if m.Result, err = r.Measure(ctx, own.options(options.Progress)); err != nil {
					return nil, err
				}
			} else if m.Err != "" {
				return nil, errors.New(m.Err)
			}
			results[m.ID] = m.Result.(*ring.Stats)
		}
	}
	return r.Merge(results), nil
}
