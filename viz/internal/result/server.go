package result

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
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
