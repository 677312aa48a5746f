package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/result"
)

// A Ring is the large picture of a whole measured ring: labelled regions and
// pins while the points are few, and stripes or lanes when they are many.
type Ring struct {
	Strip
	Measured *result.Measurement
	// Depth is how far the picture extends below the track.
	Depth float64
	Pins  Pins
	// InLanes is set if a dense ring is drawn as one lane per server.
	InLanes bool
}

// NewRing lays a ring out in r, bent by a fraction of a full circle. With lanes, a dense one is InLanes.
func NewRing(r shape.Rect, bend float64, m *result.Measurement, p Palette, lanes bool) Ring {
	size := min(r.W, r.H)
	g := Ring{Measured: m, Pins: Pins{Radius: 4, Height: 10, Stack: 2}, InLanes: lanes && m.Lanes != nil}
	if perPoint := math.Pi * size / float64(max(len(m.Regions), 1)); perPoint < 14 || size < 260 {
		g.Pins.Radius, g.Pins.Height, g.Pins.MarkedOnly = 3, 7, perPoint < 7
	}
	margin := 22.0
	if m.Stats.Collisions > 0 && m.Regions != nil {
		margin = max(margin, g.Pins.Height+float64(g.Pins.Stack)*g.Pins.Pitch()+g.Pins.Radius)
	}
	radius := max(size/2-margin, 20)
	g.Depth = shape.Clamp(radius*0.2, 16, 56)
	if g.InLanes {
		g.Depth = radius * 0.42
	} else if m.Lanes != nil {
		g.Depth = shape.Clamp(radius*0.14, 12, 44) // the hole holds a magnifier
	}
	inner := r.Inset(margin, margin)
	inner.Y -= (1 - bend) * g.Depth / 2
	g.Strip = Strip{Bent(inner, bend), WholeRing(m.Ring.HashBits()), g.Depth, p}
	return g
}

// parts splits a dense picture into the heat strip of a large fleet, and the lanes.
func (g Ring) parts() (heat, lanes Strip, laneCount int) {
	heat, lanes = g.Strip, g.Strip
	if g.Palette.Colorful() {
		heat.Thickness = 0
		return heat, lanes, g.Palette.Roster.Len()
	}
	heat.Thickness = g.Depth * 0.24
	offset := heat.Thickness + 4
	lanes.Thickness -= offset
	lanes.Track = g.Track.lowered(offset)
	return heat, lanes, max(len(g.Palette.LaneServers()), 1)
}

// Draw draws the ring, with a mark where the hash values wrap to zero.
func (g Ring) Draw(c *shape.Canvas) {
	m, t := g.Measured, g.Palette.Theme
	switch {
	case m.Lanes == nil:
		g.Regions(c, m.Regions, true)
		g.Strip.Pins(c, m.Regions, g.Pins)
	case !g.InLanes:
		g.Stripes(c, WholeBins(m.Lanes))
	default:
		heat, lanes, laneCount := g.parts()
		if heat.Thickness > 0 {
			heat.Heat(c, WholeBins(m.Lanes))
		}
		lanes.Lanes(c, WholeBins(m.Lanes), g.Palette.LaneServers(), laneCount)
	}
	g.Track.Tick(c, 0, -g.Depth-5, 9, 1.5, t.Ink)
}

// ServerAt returns the server drawn at a place, or -1.
func (g Ring) ServerAt(t, height float64) int {
	if t < 0 || t >= 1 || height > 0 || height < -g.Depth {
		return -1
	}
	if g.Measured.Lanes == nil {
		if region := RegionAt(g.Measured.Regions, g.Axis.Slot(t)); region != nil {
			return region.Owner
		}
		return -1
	}
	if !g.InLanes {
		return -1
	}
	_, lanes, laneCount := g.parts()
	servers := g.Palette.LaneServers()
	if lane := math.Floor((-height - (g.Depth - lanes.Thickness)) / lanes.Thickness * float64(laneCount)); lane >= 0 && int(lane) < min(len(servers), 8) {
		return servers[int(lane)]
	}
	return -1
}

// Legend returns what the picture's colors stand for.
func (g Ring) Legend() []Entry {
	p := g.Palette
	var entries []Entry
	for _, server := range p.LaneServers() {
		entries = append(entries, Entry{p.Own(server), p.Role(server)})
	}
	return entries
}
