package chart

import "math"

// An Axis is the range of the hash space that a track shows. A slot is one hash
// value, and a position is a slot scaled to 64 bits, so that it wraps like a uint64.
// A t is a fraction of the way along the track.
type Axis struct {
	From uint64
	Span float64 // a fraction of the ring
	Bits int
}

const positions = 1 << 64

// WholeRing returns the axis from 0 to the last slot.
func WholeRing(bits int) Axis { return Axis{Span: 1, Bits: bits} }

// Slots returns how many hash values the axis shows.
func (a Axis) Slots() float64 { return math.Ldexp(a.Span, a.Bits) }

// Place returns the t of a position, which is above 1 if it is out of view.
func (a Axis) Place(position uint64) float64 { return float64(position-a.From) / (a.Span * positions) }

// Start returns the first position of a slot.
func (a Axis) Start(slot uint64) uint64 { return slot << (64 - a.Bits) }

// Middle returns the t of the middle of a slot.
func (a Axis) Middle(slot uint64) float64 {
	if a.Bits == 64 {
		return a.Place(slot) + 0.5/a.Slots()
	}
	return a.Place(a.Start(slot) + 1<<(63-a.Bits))
}

// Position is the inverse of Place, for any t.
func (a Axis) Position(t float64) uint64 {
	turns := math.Abs(t * a.Span)
	distance := uint64((turns - math.Floor(turns)) * positions)
	if t < 0 {
		return a.From - distance
	}
	return a.From + distance
}

// Slot returns the hash value at t.
func (a Axis) Slot(t float64) uint64 { return a.Position(t) >> (64 - a.Bits) }

// Pieces calls visit for each part in view of the slots from first to last,
// which wrap if first is the greater.
func (a Axis) Pieces(first, last uint64, visit func(t0, t1 float64)) {
	start, end := a.Start(first), a.Start(last+1)-1
	t0, t1 := a.Place(start), a.Place(end)+1/(a.Span*positions)
	if t1 > 1 {
		t1 = 1
	}
	if start-a.From > end-a.From {
		visit(0, t1)
		t1 = 1
	}
	if t0 < 1 {
		visit(t0, t1)
	}
}
