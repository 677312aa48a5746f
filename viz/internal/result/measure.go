package result

import (
	"context"
	"fmt"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
)

// FewRegions is the most regions that a picture of a whole ring shows one by one.
const FewRegions = 256

// Measure asks for a ring's figures and its picture.
type Measure struct{ Ring scenario.Ring }

// A Measurement is what theory predicts for a ring and what the sweep found.
type Measurement struct {
	Ring       scenario.Ring
	Up         int // servers
	Prediction ring.Prediction
	// Stats is nil while a huge ring is being swept, and past ring.MaxPoints. Its Bins are in Lanes.
	Stats *ring.Stats
	// ByLoad lists the servers, busiest first and those that are down last.
	ByLoad []int32
	// Regions holds the whole ring if it has FewRegions; otherwise there are Lanes.
	Regions []ring.Region
	Lanes   *Lanes
}

// TooLarge reports whether the ring is past the limit, so that there is only theory.
func (m *Measurement) TooLarge() bool { return m.Prediction.Generated > ring.MaxPoints }

// TooLarge returns the error for a ring of more points than the limit.
func TooLarge(points int64) error {
	return fmt.Errorf("this ring has %s points, and the limit is %s", format.Count(points), format.Count(ring.MaxPoints))
}

// Unmeasured says why a finished Measurement has no Stats, or returns nil.
func (m *Measurement) Unmeasured() error {
	if m.Stats == nil {
		return TooLarge(m.Prediction.Generated)
	}
	return nil
}

// Bytes returns the memory of the ring's distinct points, as its system stores them.
func (m *Measurement) Bytes() int64 { return m.Stats.Distinct * int64(m.Prediction.PointBytes) }

// ExpectedBytes returns the memory of a ring's distinct points as theory has them.
func ExpectedBytes(p ring.Prediction) float64 {
	return (float64(p.Generated) - p.Collisions) * float64(p.PointBytes)
}

func init() { register(Measure{}, &Measurement{}) }

func (j Measure) run(ctx context.Context, w *Work) (any, error) {
	if r, err := w.Build(j.Ring); err == nil && pointsOf(r) > hugePoints/4 {
		w.Early(predict(j.Ring, r))
	}
	return w.Measure(ctx, j.Ring, 0, 1)
}

func predict(spec scenario.Ring, r *ring.Ring) *Measurement {
	m := &Measurement{Ring: spec, Prediction: r.Predict()}
	for _, s := range r.Config().Servers {
		if !s.Down {
			m.Up++
		}
	}
	return m
}

// Measure returns a ring's Measurement, as the part of the job from one fraction to another.
func (w *Work) Measure(ctx context.Context, spec scenario.Ring, from, to float64) (*Measurement, error) {
	r, err := w.Ring(ctx, spec)
	if err != nil {
		return nil, err
	}
	if m := w.server.lastMeasured(spec); m != nil {
		return m, nil
	}
	m := predict(spec, r)
	if m.TooLarge() {
		return m, nil
	}
	servers, options := r.Config().Servers, w.Options(from, to)
	options.Bins = binsFor(len(servers))
	if m.Stats, err = w.sweep(ctx, spec, r, options); err != nil {
		return nil, err
	}
	switch {
	case spec.System == ring.Modulo:
	case m.Stats.Distinct <= FewRegions:
		m.Regions, err = collectRegions(ctx, r, 0, lastSlot(r.Bits()), FewRegions, w.Options(to, to))
	default:
		m.Lanes = lanesOf(m.Stats.Bins)
	}
	if err != nil {
		return nil, err
	}
	m.Stats.Bins = nil
	m.ByLoad = byLoad(servers, m.Stats)
	w.server.keepMeasured(m)
	return m, nil
}

func (s *Server) lastMeasured(spec scenario.Ring) *Measurement {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.measured != nil && s.measured.Ring == spec {
		return s.measured
	}
	return nil
}

func lastSlot(bits int) uint64 { return ^uint64(0) >> (64 - bits) }

func (s *Server) keepMeasured(m *Measurement) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.measured = m
}
