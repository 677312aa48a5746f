package compute

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"ringscope/ring"
	"ringscope/viz/internal/scenario"
)

const (
	// hugePoints is where a ring takes long enough to report on, and enough
	// memory that only one job at a time may sweep.
	hugePoints = 4 << 20
	// reportEvery is how often a job says how far it is.
	reportEvery = 40 * time.Millisecond
)

// A Server is the Runner that runs jobs in this process.
type Server struct {
	deliver   func(Message)
	documents Documents
	sweeping  chan struct{} // held by the one job on a huge ring
	// idleTestbed holds the one warmed simulation while no job is using it.
	idleTestbed chan *testbed

	mu       sync.Mutex
	cancels  map[uint64]context.CancelFunc
	rings    []builtRing // the latest first
	measured *Measurement
	held     *heldRegions
}

type builtRing struct {
	spec scenario.Ring
	ring *ring.Ring
}

// NewServer returns a Server. Without documents it refuses the jobs that need them.
func NewServer(deliver func(Message), documents Documents) *Server {
	s := &Server{
		deliver: deliver, documents: documents,
		sweeping: make(chan struct{}, 1), idleTestbed: make(chan *testbed, 1), cancels: map[uint64]context.CancelFunc{},
	}
	s.idleTestbed <- &testbed{}
	return s
}

// Start runs a job in a goroutine.
func (s *Server) Start(id uint64, job Job) {
	ctx, cancel := context.WithCancel(context.Background())
	s.mu.Lock()
	s.cancels[id] = cancel
	s.mu.Unlock()
	go func() {
		defer s.Cancel(id)
		result, err := s.run(ctx, id, job)
		if err != nil {
			s.deliver(Message{ID: id, Done: true, Err: err.Error()})
			return
		}
		s.deliver(Message{ID: id, Done: true, Progress: 1, Result: result})
	}()
}

// Cancel stops a job, if it is still running.
func (s *Server) Cancel(id uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.cancels[id]; cancel != nil {
		cancel()
		delete(s.cancels, id)
	}
}

func (s *Server) run(ctx context.Context, id uint64, job Job) (result any, err error) {
	w := &Work{server: s, id: id, reported: time.Now()}
	defer func() {
		if w.sweeping {
			<-s.sweeping
		}
		// A fault in one computation must not cost the user their scenario.
		if fault := recover(); fault != nil {
			debug.PrintStack()
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	if _, needs := job.(documentJob); needs && s.documents == nil {
		return nil, errors.New("internal error: this worker cannot read documents")
	}
	return job.run(ctx, w)
}

// Run does a job now, for a command. progress may be nil.
func Run[R any](ctx context.Context, job Job, documents Documents, progress func(done float64)) (*R, error) {
	result, err := NewServer(func(m Message) {
		if progress != nil && m.Result == nil {
			progress(m.Progress)
		}
	}, documents).run(ctx, 0, job)
	if err != nil {
		return nil, err
	}
	return result.(*R), nil
}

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
