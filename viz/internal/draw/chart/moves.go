package chart

import (
	"math"
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/result"
)

// Moves is two rings along one track: v1 at the top or outside, v2 at the bottom
// or inside, and between them the ranges that change owner and the keys that move.
type Moves struct {
	Track Track
	// From and Span are the stretch that is shown, as in an Axis.
	From uint64
	Span float64
	// Depth is that of the whole picture, and Band that of each ring.
	Depth, Band float64
	// Palette's Busiest and Idlest are the servers that lose and gain the most.
	Palette Palette
}

// Shade returns the color of a range whose owner changes: grey if servers have colors, and orange if they are grey.
func (m *Moves) Shade() shape.Color {
	t := m.Palette.Theme
	if m.Palette.Colorful() {
		return t.Card.Mix(t.Muted, 0.17)
	}
	return t.Card.Mix(t.Servers[1], 0.22)
}

// Axis returns the stretch that is shown, in positions.
func (m *Moves) Axis() Axis { return Axis{m.From, m.Span, 64} }

// Strip returns the band of one ring.
func (m *Moves) Strip(v rollout.Version, bits int) Strip {
	return Strip{m.Track.lowered(float64(v) * (m.Depth - m.Band)), Axis{m.From, m.Span, bits}, m.Band, m.Palette}
}

// Draw draws the two rings and shades what changes.
func (m *Moves) Draw(c *shape.Canvas, o *result.RingPair) {
	low, high := m.Band-m.Depth, -m.Band
	shade, thinnest := m.Shade(), 1.5/m.Track.LengthAt(low)
	for _, change := range o.Changes {
		m.Axis().Pieces(change.First, change.Last, func(t0, t1 float64) {
			m.Track.Fill(c, t0, min(max(t1, t0+thinnest), 1), low, high, shade)
		})
	}
	m.shadeBins(c, o.Moved, low, high)
	for v, side := range o.Sides {
		m.drawSide(c, rollout.Version(v), side)
	}
}

// shadeBins shades the whole ring in a few levels, darker where more keys move.
func (m *Moves) shadeBins(c *shape.Canvas, bins []float32, low, high float64) {
	const steps = 3
	if len(bins) == 0 || slices.Max(bins) == 0 {
		return
	}
	t, most, n := m.Palette.Theme, float64(slices.Max(bins)), float64(len(bins))
	level := func(bin int) float64 { return math.Ceil(steps*float64(bins[bin])/most) / steps }
	for first, bin := 0, 1; bin <= len(bins); bin++ {
		if bin < len(bins) && level(bin) == level(first) {
			continue
		}
		if level(first) > 0 {
			m.Track.Fill(c, float64(first)/n, float64(bin)/n, low, high, t.Card.Mix(m.Shade(), 0.35+0.65*level(first)))
		}
		first = bin
	}
}

func (m *Moves) drawSide(c *shape.Canvas, v rollout.Version, side result.Side) {
	strip := m.Strip(v, side.Bits)
	switch {
	case side.Regions != nil:
		strip.Regions(c, side.Regions, true)
	case side.Lanes != nil && m.Palette.Colorful():
		strip.Stacked(c, WholeBins(side.Lanes))
	default:
		strip.Track.Fill(c, 0, 1, -m.Band, 0, m.Palette.Theme.PaleGrey)
		// A large fleet shows one server: the lit one, or else the one that changes most.
		server := m.Palette.Lit
		if server < 0 {
			server = [2]int{m.Palette.Busiest, m.Palette.Idlest}[v]
		}
		if side.Lanes != nil && server >= 0 {
			m.drawLane(c, strip, side.Lanes, server)
		}
	}
}

// drawLane draws a bar where a server owns keys, taller where it owns more.
func (m *Moves) drawLane(c *shape.Canvas, strip Strip, lanes *result.Lanes, server int) {
	color, width := m.Palette.Color(server), min(strip.Track.LengthAt(-m.Band)/float64(lanes.Bins)*0.7, 3)
	// Keep the bars of an evenly spread server short, or it would seem to own the whole ring.
	meanCell := 255 * lanes.Owned(server, 0, lanes.Bins) / max(float64(lanes.Peaks[server]), 1e-30)
	full := max(255, 9*meanCell)
	for bin, cell := range lanes.Cells[server*lanes.Bins:][:lanes.Bins] {
		if cell > 0 {
			strip.Track.Tick(c, (float64(bin)+0.5)/float64(lanes.Bins), -m.Band, -m.Band*(1-math.Sqrt(float64(cell)/full)), width, color)
		}
	}
}

// ServerAt returns the server drawn at a point, or -1.
func (m *Moves) ServerAt(o *result.RingPair, at shape.Point) int {
	for v, side := range o.Sides {
		strip := m.Strip(rollout.Version(v), side.Bits)
		if t, height := strip.Track.Locate(at); t >= 0 && t < 1 && height <= 0 && height >= -m.Band {
			if region := RegionAt(side.Regions, strip.Axis.Slot(t)); region != nil {
				return region.Owner
			}
		}
	}
	return -1
}

// Jitter returns a number from 0 to 1 for a key. Multiples of the golden ratio
// spread evenly, however many there are.
func Jitter(k *result.MovingKey) float64 { return float64(k.Serial*0x9E3779B9) / (1 << 32) }

// KeyAt returns where a key is when it has travelled a fraction of the way
// from v1 to v2, and whether that is in view.
func (m *Moves) KeyAt(k *result.MovingKey, travelled float64) (shape.Point, bool) {
	const clearance = 6
	t := m.Axis().Place(k.Position[rollout.V1])
	if t > 1 {
		return shape.Point{}, false
	}
	if k.Position[rollout.V2] != k.Position[rollout.V1] {
		distance := m.Axis().Place(k.Position[rollout.V2]) - t
		if !m.Track.Straight() {
			distance -= math.Floor(distance + 0.5) // the short way round
		}
		t += distance * travelled
	}
	inset := m.Band + clearance + Jitter(k)*(m.Depth-2*m.Band-2*clearance)*0.26
	return m.Track.At(t, -shape.Lerp(inset, m.Depth-inset, travelled)), true
}

// A KeyProgress is how far a key has come from v1 to v2, from 0 to 1, and where it was a moment ago.
type KeyProgress struct{ Now, Before float64 }

// maxKeysWithTrails is the most keys in view for which moving keys get a trail and an outline.
const maxKeysWithTrails = 600

// Keys draws each key in the color of the owner that it is nearer to.
func (m *Moves) Keys(c *shape.Canvas, keys []result.MovingKey, inView float64, progress func(k *result.MovingKey) KeyProgress) {
	t := m.Palette.Theme
	area := m.Track.LengthAt(-m.Depth/2) * (m.Depth - 2*m.Band)
	radius := shape.Clamp(0.2*math.Sqrt(area/max(inView, 1)), 1.2, 3.8)
	staying := max(radius*0.7, 1)
	// Looking a server's color up costs more than drawing its key.
	var colors [len(t.Servers)]shape.Color
	colorful := m.Palette.Colorful()
	for server := 0; colorful && server < m.Palette.Roster.Len(); server++ {
		colors[server] = m.Palette.Color(server)
	}
	for i := range keys {
		k := &keys[i]
		if m.Span < 1 && m.Axis().Place(k.Position[rollout.V1]) > 1 {
			continue
		}
		f := progress(k)
		at, _ := m.KeyAt(k, f.Now)
		var color shape.Color
		if owner := nearerOwner(k, f.Now); colorful && owner >= 0 {
			color = colors[owner]
		} else {
			color = m.KeyColor(k, f.Now)
		}
		switch {
		case k.Owner[rollout.V1] == k.Owner[rollout.V2]:
			c.Dot(at, staying, color)
		case f.Now != f.Before && inView <= maxKeysWithTrails:
			trailEnd, _ := m.KeyAt(k, f.Before)
			c.Line(1.5, m.KeyColor(k, f.Before), trailEnd, at)
			c.Dot(at, radius+2, t.Ink)
			c.Dot(at, radius+1, color)
		default:
			c.Dot(at, radius, color)
		}
	}
}

func nearerOwner(k *result.MovingKey, travelled float64) int {
	if travelled > 0.5 {
		return k.Owner[rollout.V2]
	}
	return k.Owner[rollout.V1]
}

// KeyColor returns the color of a key that has travelled so far. In a large fleet,
// where servers are grey, a key that has changed server gets the accent color.
func (m *Moves) KeyColor(k *result.MovingKey, travelled float64) shape.Color {
	switch owner := nearerOwner(k, travelled); {
	case m.Palette.Marked(owner):
		return m.Palette.Color(owner)
	case k.Owner[rollout.V1] == k.Owner[rollout.V2]:
		return m.Palette.Theme.Grey
	case travelled > 0.5 && m.Palette.Lit < 0:
		return m.Palette.Theme.Accent
	}
	return m.Palette.Theme.Muted
}
