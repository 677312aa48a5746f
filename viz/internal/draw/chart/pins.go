package chart

import (
	"ringscope/ring"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
)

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

// minTaggedRadius is the radius from which a pin's head holds its server's letter.
const minTaggedRadius = 8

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
		if region.Owner != region.Server { // a down server's point, which lookups skip
			c.Circle(head, pins.Radius, 1.5, p.Theme.Grey)
		} else {
			c.Dot(head, pins.Radius, color)
			s.pinTag(c, head, region.Server, pins, theme.On(color))
		}
		for level, loser := range region.Losers[:min(len(region.Losers), pins.Stack)] {
			s.lostPoint(c, s.Track.At(t, pins.Height+float64(level+1)*pins.Pitch()), loser, pins)
		}
	}
}

func (s Strip) pinTag(c *shape.Canvas, at shape.Point, server int, pins Pins, color shape.Color) {
	if pins.Radius >= minTaggedRadius {
		if tag := s.Palette.Tag(server); len(tag) == 1 {
			c.Text(tag, at, shape.Style{Size: 12, Bold: true, Color: color, Align: shape.Center})
		}
	}
}

// lostPoint draws a point that lost its slot: hollow, and struck out.
func (s Strip) lostPoint(c *shape.Canvas, at shape.Point, server int, pins Pins) {
	t, half := s.Palette.Theme, pins.Radius*0.95
	c.Dot(at, pins.Radius, t.Card)
	c.Circle(at, pins.Radius, 1.5, s.Palette.Color(server))
	s.pinTag(c, at, server, pins, t.Ink)
	from, to := at.Add(-half, half), at.Add(half, -half)
	if pins.Radius < minTaggedRadius {
		c.Line(1.2, t.Warning, from, to)
		return
	}
	// The stroke has a gap, to keep the letter readable.
	c.Line(2, t.Warning, from, from.Toward(to, 0.22))
	c.Line(2, t.Warning, to, to.Toward(from, 0.22))
}
