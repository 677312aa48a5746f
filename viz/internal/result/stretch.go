package result

import "math"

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
