package compute

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/scenario"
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
	m.ByLoad = sortedBy(len(servers), func(i int) float64 {
		if servers[i].Down {
			return 1
		}
		return -m.Stats.Servers[i].Load
	})
	w.server.mu.Lock()
	defer w.server.mu.Unlock()
	w.server.measured = m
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

// sortedBy returns the numbers below n in rising order of key, and in their own order where keys tie.
func sortedBy[K cmp.Ordered](n int, key func(i int) K) []int32 {
	keys, order := make([]K, n), make([]int32, n)
	for i := range order {
		keys[i], order[i] = key(i), int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), int(a-b)) })
	return order
}

// Column names a figure that every server has.
type Column string

// The columns of the server table.
const (
	ByPlace  Column = "place"
	ByName   Column = "name"
	ByWeight Column = "weight"
	ByPoints Column = "points"
	ByLost   Column = "lost"
	ByShare  Column = "share"
	ByLoad   Column = "load"
)

// SortServers asks for the servers of a measured ring in rising order of a column.
type SortServers struct {
	Ring   scenario.Ring
	Column Column
}

// An Order lists servers by their places.
type Order struct{ Servers []int32 }

func init() { register(SortServers{}, &Order{}) }

func (j SortServers) run(ctx context.Context, w *Work) (any, error) {
	m, err := w.Measure(ctx, j.Ring, 0, 1)
	if err != nil || m.Stats == nil {
		return &Order{}, err
	}
	servers := j.Ring.Config().Servers
	if j.Column == ByName {
		return &Order{sortedBy(len(servers), func(i int) string { return naturalKey(servers[i].Name) })}, nil
	}
	return &Order{sortedBy(len(servers), func(i int) float64 {
		switch s := m.Stats.Servers[i]; j.Column {
		case ByWeight:
			return float64(servers[i].Weight)
		case ByPoints:
			return float64(s.Points)
		case ByLost:
			return float64(s.Lost)
		case ByShare:
			return s.Share
		case ByLoad:
			return s.Load
		}
		return 0
	})}, nil
}

// naturalKey puts each number's length before it, so that cache-9 sorts before cache-10.
func naturalKey(name string) string {
	key := make([]byte, 0, len(name)+8)
	lengthAt := -1
	for _, b := range []byte(name) {
		if b < '0' || b > '9' {
			lengthAt = -1
		} else {
			if lengthAt < 0 {
				lengthAt, key = len(key), append(key, '0')
			}
			key[lengthAt]++
		}
		key = append(key, b)
	}
	return string(key)
}
