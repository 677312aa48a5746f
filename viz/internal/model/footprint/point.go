// Package footprint works out the memory of rings: of one point, of the ring
// for each combination of features, of a process and of a fleet.
package footprint

import (
	"math/bits"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

// LayoutPadded is LayoutPlain with a 16-bit server, which alignment pads back to the same size.
const LayoutPadded ring.Layout = "padded"

// A Size is what the memory of one ring depends on.
type Size struct {
	Points        int64 // placed, collisions included
	Servers, Bits int
	// SystemBytes is what the real system stores a point in.
	SystemBytes int
}

// Stored is how many points there is room for: all that are placed, as in
// ring.Store, but never more than there are slots.
func (s Size) Stored() int64 {
	if s.Bits >= 63 {
		return s.Points
	}
	return min(s.Points, 1<<s.Bits)
}

// Resolve returns LayoutPlain for a native layout that is no larger, and any other layout as it is.
func (s Size) Resolve(layout ring.Layout) ring.Layout {
	if layout == scenario.LayoutNative && int64(s.SystemBytes) <= ring.LayoutPlain.Bytes(1, s.Servers, s.Bits) {
		return ring.LayoutPlain
	}
	return layout
}

// countablePoints is the most points whose bytes are counted; past it, they are scaled so as not to overflow.
const countablePoints = 1 << 48

// Bytes is the memory allocated for the ring in a layout, which counts collisions too.
func (s Size) Bytes(layout ring.Layout) float64 {
	return float64(s.bytesFor(min(s.Stored(), countablePoints), layout)) * max(float64(s.Stored())/countablePoints, 1)
}

func (s Size) bytesFor(points int64, layout ring.Layout) int64 {
	switch layout = s.Resolve(layout); layout {
	case scenario.LayoutNative:
		return points * int64(s.SystemBytes)
	case LayoutPadded:
		layout = ring.LayoutPlain
	}
	return layout.Bytes(points, s.Servers, s.Bits)
}

// A Point says how a layout spends the bytes of one point.
type Point struct {
	Hash, Server, Padding int
	// DirectoryBits are the top bits of the hash that a directory stands in
	// for, and Directory is this point's part of that directory's bytes.
	DirectoryBits int
	Directory     float64
}

// Entry is the bytes that the point takes in the array of points.
func (p Point) Entry() int { return p.Hash + p.Server + p.Padding }

// Bytes is the point's whole cost.
func (p Point) Bytes() float64 { return float64(p.Entry()) + p.Directory }

// Point takes one of the ring's points apart. It asks the layout what one more
// point costs, so that it cannot disagree with what the engine stores.
func (s Size) Point(layout ring.Layout) Point {
	points := min(max(s.Stored(), 1), countablePoints)
	total := s.bytesFor(points, layout)
	entry := int(s.bytesFor(points+1, layout) - total)
	word := int(ring.LayoutPlain.Bytes(1, s.Servers, s.Bits)) / 2

	const shortIndex, longIndex, directoryEntry = 2, 4, 4
	var p Point
	switch s.Resolve(layout) {
	case scenario.LayoutNative:
		p.Hash, p.Server = word, entry-word
	case ring.LayoutPlain:
		p.Hash, p.Server = word, longIndex
	case LayoutPadded:
		p.Hash, p.Server = word, shortIndex
	case ring.LayoutPacked:
		p.Hash, p.Server = entry-shortIndex, shortIndex
	case ring.LayoutCompact:
		if directory := total - points*int64(entry); directory > 0 {
			p.DirectoryBits = bits.Len64(uint64(directory/directoryEntry)) - 1
			p.Directory = float64(directory) / float64(points)
		}
		p.Hash = (s.Bits - p.DirectoryBits + 7) / 8
		p.Server = entry - p.Hash
	}
	p.Padding = entry - p.Hash - p.Server
	return p
}
