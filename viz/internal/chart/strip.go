package chart

import (
	"math"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/theme"
)

// A Strip is a stretch of ring on a track. It hangs below the track, and its pins stand above.
type Strip struct {
	Track     Track
	Axis      Axis
	Thickness float64
	Palette   Palette
}

// SlotWidth returns how many pixels one hash value takes.
func (s Strip) SlotWidth() float64 { return s.Track.Length / s.Axis.Slots() }

// countableSlot is the width from which single hash values are marked off.
const countableSlot = 3

// Regions draws each region in its owner's colour and, if labelled, its tag and its slots where they fit.
func (s Strip) Regions(c *shape.Canvas, regions []ring.Region, labelled bool) {
	length := s.Track.LengthAt(-s.Thickness / 2)
	countable := labelled && s.SlotWidth() >= countableSlot
	gap := 1 / length
	if s.Track.Straight() {
		gap /= 2
	}
	for i := range regions {
		region := &regions[i]
		s.Axis.Pieces(region.First, region.Last, func(t0, t1 float64) {
			inset := shape.Clamp((t1-t0)/6, 0, gap)
			if len(regions) == 1 {
				inset = 0
			}
			from, to := t0+inset, t1-inset
			if t0 == 0 {
				from = 0
			}
			if t1 == 1 {
				to = 1
			}
			s.Track.Fill(c, from, to, -s.Thickness, 0, s.Palette.Color(region.Owner))
		})
	}
	if countable {
		s.slotMarks(c)
	}
	if labelled {
		s.regionTags(c, regions, length)
	}
}

func (s Strip) regionTags(c *shape.Canvas, regions []ring.Region, length float64) {
	style := shape.Style{Size: 13, Bold: s.Palette.Colourful(), Align: shape.Center}
	if !style.Bold {
		style.Size = 12
	}
	for i := range regions {
		region := &regions[i]
		s.Axis.Pieces(region.First, region.Last, func(t0, t1 float64) {
			room := (t1 - t0) * length
			if room < 15 || s.Thickness < 15 {
				return
			}
			if !s.Track.Straight() {
				room = min(room, s.Thickness+4)
			}
			if tag := s.Palette.Tag(region.Owner); style.Width(tag)+5 <= room {
				c.Text(tag, s.Track.At((t0+t1)/2, -s.Thickness/2), style.In(theme.On(s.Palette.Color(region.Owner))))
			}
		})
	}
}

// slotMarks notches the strip between hash values, so that they can be counted.
func (s Strip) slotMarks(c *shape.Canvas) {
	first := s.Axis.Slot(0)
	depth := min(s.Thickness*0.28, 10)
	for i := uint64(1); float64(i) <= s.Axis.Slots()+1; i++ {
		if t := s.Axis.Place(s.Axis.Start(first + i)); t < 1 {
			s.Track.Tick(c, t, -s.Thickness, -s.Thickness+depth, 1, s.Palette.Theme.Card)
			if s.Track.Straight() {
				s.Track.Tick(c, t, -depth, 0, 1, s.Palette.Theme.Card)
			}
		}
	}
}

// Pins says how points are drawn.
type Pins struct {
	Radius float64
	// Height is that of a pin's head.
	Height float64
	// Stack is how many losers of a contested slot fit above the winner.
	Stack int
	// MarkedOnly leaves out the grey servers' uncontested points.
	MarkedOnly bool
}

// Pitch returns the distance between the heads of a stack.
func (p Pins) Pitch() float64 { return 2*p.Radius + 1.5 }

// taggedPin is the radius from which a pin's head holds its server's letter.
const taggedPin = 8

// Pins draws a pin for each point, and above a contested one those that lost it.
func (s Strip) Pins(c *shape.Canvas, regions []ring.Region, pins Pins) {
	p := s.Palette
	for i := range regions {
		region := &regions[i]
		t := s.Axis.Middle(region.Point)
		if t > 1 || pins.MarkedOnly && region.Lost == 0 && !p.Marked(region.Server) {
			continue
		}
		color := p.Color(region.Server)
		if !p.Marked(region.Server) {
			color = p.Theme.Grey
		}
		s.Track.Tick(c, t, 0, pins.Height, 1, color)
		head := s.Track.At(t, pins.Height)
		c.Dot(head, pins.Radius+1, p.Theme.Card)
		if region.Owner != region.Server { // a down server's point, which keys walk past
			c.Circle(head, pins.Radius, 1.5, p.Theme.Grey)
		} else {
			c.Dot(head, pins.Radius, color)
			s.pinTag(c, head, region.Server, pins, theme.On(color))
		}
		for level, loser := range region.Losers[:min(len(region.Losers), pins.Stack)] {
			s.loser(c, s.Track.At(t, pins.Height+float64(level+1)*pins.Pitch()), loser, pins)
		}
	}
}

func (s Strip) pinTag(c *shape.Canvas, at shape.Point, server int, pins Pins, color shape.Color) {
	if pins.Radius >= taggedPin {
		if tag := s.Palette.Tag(server); len(tag) == 1 {
			c.Text(tag, at, shape.Style{Size: 12, Bold: true, Color: color, Align: shape.Center})
		}
	}
}

// loser draws a point that lost its slot: hollow, and struck out.
func (s Strip) loser(c *shape.Canvas, at shape.Point, server int, pins Pins) {
	t, reach := s.Palette.Theme, pins.Radius*0.95
	c.Dot(at, pins.Radius, t.Card)
	c.Circle(at, pins.Radius, 1.5, s.Palette.Color(server))
	s.pinTag(c, at, server, pins, t.Ink)
	from, to := at.Add(-reach, reach), at.Add(reach, -reach)
	if pins.Radius < taggedPin {
		c.Line(1.2, t.Warning, from, to)
		return
	}
	// The stroke passes behind the letter.
	c.Line(2, t.Warning, from, from.Toward(to, 0.22))
	c.Line(2, t.Warning, to, to.Toward(from, 0.22))
}

// Key draws a key at a height and, if it is known, its walk to a point. It
// returns where the key is and whether that is in view.
func (s Strip) Key(c *shape.Canvas, hash uint64, point *uint64, direction ring.Direction, height, landing float64) (shape.Point, bool) {
	t := s.Palette.Theme
	keyT := s.Axis.Middle(hash)
	if point != nil {
		first, last := hash, *point
		if direction == ring.Previous {
			first, last = last, first
		}
		pointT, half := s.Axis.Middle(*point), 0.5/s.Axis.Slots()
		s.Axis.Pieces(first, last, func(t0, t1 float64) {
			if t0 > 0 {
				t0 += half
			}
			if t1 < 1 {
				t1 -= half
			}
			c.Line(1.5, t.Ink, s.Track.Path(t0, max(t0, t1), height)...)
		})
		if pointT <= 1 {
			from, to := s.Track.Across(pointT, height, landing)
			Arrow(c, from, to, t.Ink)
		}
	}
	at := s.Track.At(min(keyT, 1), height)
	if keyT <= 1 {
		c.Dot(at, 6, t.Ink)
		c.Dot(at, 4, t.Card)
	}
	return at, keyT <= 1
}

// Arrow draws a line with a head at its end.
func Arrow(c *shape.Canvas, from, to shape.Point, color shape.Color) {
	length := from.Distance(to)
	if length == 0 {
		return
	}
	dx, dy := (to.X-from.X)/length*3.5, (to.Y-from.Y)/length*3.5
	c.Line(1.5, color, from, to)
	c.Line(1.5, color, to.Add(-dx-dy, -dy+dx), to, to.Add(-dx+dy, -dy-dx))
}

// Dots scatters keys between two heights, each in its owner's colour.
func (s Strip) Dots(c *shape.Canvas, hashes []uint64, owners []int, low, high float64) {
	radius := shape.Clamp(3.2-float64(len(hashes))*s.Axis.Span/500, 1.6, 3)
	for i, hash := range hashes {
		if t := s.Axis.Middle(hash); t <= 1 {
			color := s.Palette.Theme.Grey
			if s.Palette.Marked(owners[i]) {
				color = s.Palette.Color(owners[i])
			}
			// Multiples of the golden ratio spread evenly, however many there are.
			spread := float64(i) * (math.Phi - 1)
			c.Dot(s.Track.At(t, shape.Lerp(low, high, spread-math.Floor(spread))), radius, color)
		}
	}
}

// Ruler labels round hash values under a straight strip, within bounds.
func (s Strip) Ruler(c *shape.Canvas, bounds shape.Rect) {
	t, a := s.Palette.Theme, s.Axis
	style := t.Small().Centered()
	room := style.Width(format.Hash(math.MaxUint64>>(64-a.Bits), a.Bits))*1.1 + 10
	if s.SlotWidth() < room {
		room += 40
	}
	stepBits := min(max(int(math.Ceil(math.Log2(room/s.SlotWidth()))), 0), a.Bits-1)
	first, edge := a.Slot(0)>>stepBits, bounds.X
	for i := range uint64(math.Ldexp(a.Slots(), -stepBits)) + 2 {
		slot := a.Start((first+i)<<stepBits) >> (64 - a.Bits)
		at := a.Middle(slot)
		if at > 1 {
			continue
		}
		label, anchor := format.Hash(slot, a.Bits), s.Track.At(at, -s.Thickness-15)
		half := style.Width(label) / 2
		anchor.X = shape.Clamp(anchor.X, bounds.X+half, bounds.Right()-half)
		if anchor.X-half >= edge-0.01 {
			s.Track.Tick(c, at, -s.Thickness-5, -s.Thickness, 1, t.Muted)
			edge = c.Text(label, anchor, style).Right() + 6
		}
	}
}

// RegionAt returns the region that holds a slot, or nil.
func RegionAt(regions []ring.Region, slot uint64) *ring.Region {
	for i := range regions {
		if r := &regions[i]; slot-r.First <= r.Last-r.First {
			return r
		}
	}
	return nil
}
