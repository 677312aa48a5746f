package result

import (
	"context"
	"slices"
	"sync"
	"time"

	"ringscope/ring"
	"ringscope/viz/internal/model/review"
	"ringscope/viz/internal/model/scenario"
)

// Work is what a running job has to hand.
type Work struct {
	server   *Server
	id       uint64
	sweeping bool

	mu       sync.Mutex
	reported time.Time
}

// Progress says how far the job is, from 0 to 1, and lets a worker hear of a cancellation.
func (w *Work) Progress(done float64) {
	w.mu.Lock()
	due := time.Since(w.reported) >= reportEvery
	if due {
		w.reported = time.Now()
	}
	w.mu.Unlock()
	if due {
		w.server.deliver(Message{ID: w.id, Progress: done})
		yield()
	}
}

// Early sends a rough result ahead of the real one. The job must not change it afterwards.
func (w *Work) Early(result any) { w.server.deliver(Message{ID: w.id, Result: result}) }

// Options returns engine options that report as the part of the job from one fraction to another.
func (w *Work) Options(from, to float64) ring.Options {
	return ring.Options{Progress: func(done float64) { w.Progress(from + (to-from)*done) }}
}

// between reports progress as the part of the job from one fraction to another.
func (w *Work) between(from, to float64) review.Progress { return w.Options(from, to).Progress }

// breather returns a function for work of unknown length to call often.
func (w *Work) breather(ctx context.Context) func() error {
	return func() error {
		w.Progress(0)
		return ctx.Err()
	}
}

// A trickle spaces out a job's early results, each of which costs the page a pass.
type trickle struct{ last time.Time }

func (t *trickle) due() bool {
	if time.Since(t.last) < reportEvery {
		return false
	}
	t.last = time.Now()
	return true
}

// Build returns the engine's ring for spec, shared with recent jobs so that its
// points are placed once. Use it for predictions, and Ring to sweep.
func (w *Work) Build(spec scenario.Ring) (*ring.Ring, error) {
	const kept = 2 // both sides of a migration
	s := w.server
	s.mu.Lock()
	defer s.mu.Unlock()
	built := builtRing{spec: spec}
	if i := slices.IndexFunc(s.rings, func(b builtRing) bool { return b.spec == spec }); i >= 0 {
		built = s.rings[i]
		s.rings = slices.Delete(s.rings, i, i+1)
	} else {
		var err error
		if built.ring, err = ring.New(spec.Config()); err != nil {
			return nil, err
		}
	}
	s.rings = append([]builtRing{built}, s.rings[:min(len(s.rings), kept-1)]...)
	return built.ring, nil
}

// Ring is Build, and for a huge ring also waits until no other job is sweeping one.
func (w *Work) Ring(ctx context.Context, spec scenario.Ring) (*ring.Ring, error) {
	r, err := w.Build(spec)
	if err != nil || w.sweeping || pointsOf(r) <= hugePoints {
		return r, err
	}
	select {
	case w.server.sweeping <- struct{}{}:
		w.sweeping = true
		return r, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func pointsOf(r *ring.Ring) int64 {
	var total int64
	for _, points := range r.Points() {
		total += points
	}
	return total
}
