package result

import (
	"context"
	"math"
	"slices"
	"sort"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

// A Stretch is a run of the ring, in positions out of 2⁶⁴. It may wrap.
type Stretch struct{ First, Last uint64 }

// Whole reports whether s is the entire ring.
func (s Stretch) Whole() bool { return s.Last-s.First == math.MaxUint64 }

// Span returns the fraction of the ring that s covers.
func (s Stretch) Span() float64 { return math.Ldexp(float64(s.Last-s.First)+1, -64) }

// Covers reports whether all of t lies in s.
func (s Stretch) Covers(t Stretch) bool {
	return s.Whole() || t.First-s.First <= t.Last-s.First && t.Last-s.First <= s.Last-s.First
}

// StretchOf returns the stretch that starts at a position and spans a fraction of the ring.
func StretchOf(from uint64, span float64) Stretch {
	if span >= 1 {
		return Stretch{from, from - 1}
	}
	return Stretch{from, from + max(uint64(math.Ldexp(span, 64)), 1) - 1}
}

// WithMargins returns a stretch a few times as long as s around it. It lies on a
// grid, so that a little panning or zooming gives the same one.
func (s Stretch) WithMargins() Stretch {
	cellBits := max(int(math.Ceil(math.Log2(s.Span())))+64-1, 0)
	if cellBits >= 62 {
		return Stretch{0, math.MaxUint64}
	}
	first := (s.First>>cellBits - 1) << cellBits
	return Stretch{first, first + 4<<cellBits + (1<<cellBits - 1)}
}

const (
	// keptRegions is about how many stay at hand around the window of a huge ring.
	keptRegions = 150_000
	windowBins  = 640
)

// Window asks for the picture of a stretch of ring.
type Window struct {
	Ring    scenario.Ring
	Stretch Stretch
	// Lanes asks for the lanes of Servers, of which -1 is none, in place of regions.
	Lanes   bool
	Servers [8]int
}

// A Detail is a stretch of ring, as Regions or as Lanes.
type Detail struct {
	Regions []ring.Region
	Lanes   *Lanes
}

func init() { register(Window{}, &Detail{}) }

func (j Window) run(ctx context.Context, w *Work) (any, error) {
	r, err := w.Ring(ctx, j.Ring)
	if err != nil {
		return nil, err
	}
	shift := 64 - r.Bits()
	first, last := j.Stretch.First>>shift, j.Stretch.Last>>shift
	detail, tally := &Detail{}, newLaneTally(j, shift)
	visit := func(batch []ring.Region) bool {
		if j.Lanes {
			tally.add(batch)
		} else {
			detail.Regions = appendRegions(detail.Regions, batch)
		}
		return true
	}
	held, err := w.regionsAround(ctx, j, r)
	if held != nil {
		visit(held.meeting(first, last))
	} else if err == nil {
		err = r.Regions(ctx, first, last, w.Options(0, 1), visit)
	}
	if j.Lanes {
		detail.Lanes = lanesOf(tally.bins)
	}
	return detail, err
}

// appendRegions copies regions out of the engine's reused batch.
func appendRegions(kept, batch []ring.Region) []ring.Region {
	for _, region := range batch {
		region.Losers = slices.Clone(region.Losers)
		kept = append(kept, region)
	}
	return kept
}

func collectRegions(ctx context.Context, r *ring.Ring, first, last uint64, expected int, options ring.Options) ([]ring.Region, error) {
	regions := make([]ring.Region, 0, expected)
	err := r.Regions(ctx, first, last, options, func(batch []ring.Region) bool {
		regions = appendRegions(regions, batch)
		return true
	})
	return regions, err
}

// heldRegions are those of a stretch of a huge ring, where every other stretch
// costs a pass over all the points.
type heldRegions struct {
	ring    scenario.Ring
	stretch Stretch
	regions []ring.Region
}

// regionsAround returns held regions that cover the window, or nil if the ring
// is too small or the window too wide for holding them to pay.
func (w *Work) regionsAround(ctx context.Context, j Window, r *ring.Ring) (*heldRegions, error) {
	s := w.server
	s.mu.Lock()
	held := s.held
	s.mu.Unlock()
	if held != nil && held.ring == j.Ring && held.stretch.Covers(j.Stretch) {
		return held, nil
	}
	points := float64(pointsOf(r))
	span := keptRegions / min(points, math.Ldexp(1, r.Bits()))
	if points <= hugePoints || span < j.Stretch.Span() || span >= 0.5 {
		return nil, nil
	}
	margin := StretchOf(0, (span-j.Stretch.Span())/2).Last
	held = &heldRegions{ring: j.Ring, stretch: Stretch{j.Stretch.First - margin, j.Stretch.Last + margin}}
	shift := 64 - r.Bits()
	var err error
	held.regions, err = collectRegions(ctx, r, held.stretch.First>>shift, held.stretch.Last>>shift, keptRegions*11/10, w.Options(0, 1))
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = held
	return held, nil
}

// meeting returns the held regions that meet the slots from first to last.
func (h *heldRegions) meeting(first, last uint64) []ring.Region {
	origin, mask := h.regions[0].First, lastSlot(h.ring.HashBits())
	containing := func(slot uint64) int {
		return sort.Search(len(h.regions), func(i int) bool { return (h.regions[i].First-origin)&mask > (slot-origin)&mask }) - 1
	}
	return h.regions[containing(first) : containing(last)+1]
}

// A laneTally adds regions up into the bins of a window's lanes.
type laneTally struct {
	job   Window
	shift int
	bins  [][]float32
}

func newLaneTally(j Window, shift int) *laneTally {
	t := &laneTally{job: j, shift: shift, bins: make([][]float32, windowBins)}
	for i := range t.bins {
		t.bins[i] = make([]float32, len(j.Servers))
	}
	return t
}

func (t *laneTally) add(batch []ring.Region) {
	s := t.job.Stretch
	binsPerPosition := windowBins / (float64(s.Last-s.First) + 1)
	for i := range batch {
		region := &batch[i]
		lane := slices.Index(t.job.Servers[:], region.Owner)
		if lane < 0 || region.Owner < 0 {
			continue
		}
		first, last := region.First<<t.shift-s.First, region.Last<<t.shift+(1<<t.shift-1)-s.First
		from, to := float64(first)*binsPerPosition, (float64(last)+1)*binsPerPosition
		if first > last { // it began before the window
			t.spread(lane, from, windowBins)
			from = 0
		}
		t.spread(lane, from, to)
	}
}

func (t *laneTally) spread(lane int, from, to float64) {
	if to > windowBins {
		to = windowBins
	}
	for from < to {
		edge := math.Floor(from) + 1
		t.bins[int(from)][lane] += float32(min(edge, to) - from)
		from = edge
	}
}
