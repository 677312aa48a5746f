// Package shape records a picture as a list of shapes, which package paint puts
// on the screen and SVG writes to a file.
package shape

import "math"

// Kind says which of a Shape's fields apply.
type Kind uint8

// The kinds of shape.
const (
	KindBox  Kind = iota // Rect and Radius; only an outline if Width > 0
	KindDisc             // the circle inside Rect, not snapped to pixels; Width as for a box
	KindLine             // Points joined by a line of Width
	KindBand             // Points in pairs, one on each edge
	KindText             // Text in Size and Bold, filling Rect
	KindClip             // later shapes show only inside Rect
)

// A Shape is one thing to draw.
type Shape struct {
	Kind   Kind
	Bold   bool
	Color  Color
	Rect   Rect
	Radius float64
	Width  float64
	Size   float64
	Points []Point
	Text   string
}

// A Canvas collects shapes, back to front.
type Canvas struct {
	Shapes    []Shape
	clip      Rect
	requested Rect    // clip, before intersection with outer clips
	fade      float64 // 1 − opacity
	points    []Point // backs every Shape.Points, so a frame allocates nothing
}

// Reset empties the canvas for a picture that fills bounds. Earlier shapes become invalid.
func (c *Canvas) Reset(bounds Rect) {
	c.Shapes, c.points, c.fade = c.Shapes[:0], c.points[:0], 0
	c.setClip(bounds, bounds)
}

// Visible returns the area where shapes now show.
func (c *Canvas) Visible() Rect { return c.clip }

// Frame returns the current clip rectangle, including any part that outer clips hide.
func (c *Canvas) Frame() Rect { return c.requested }

func (c *Canvas) setClip(r, requested Rect) {
	c.clip, c.requested = r, requested
	corners := c.copyPoints([]Point{{requested.X, requested.Y}, {requested.Right(), requested.Bottom()}})
	c.Shapes = append(c.Shapes, Shape{Kind: KindClip, Rect: r, Points: corners})
}

// Asked returns the rectangle of a clip before intersection with outer clips.
func (s *Shape) Asked() Rect {
	a, b := s.Points[0], s.Points[1]
	return Rect{a.X, a.Y, b.X - a.X, b.Y - a.Y}
}

// Clipped runs draw with its shapes clipped to r.
func (c *Canvas) Clipped(r Rect, draw func()) {
	outer, outerRequested := c.clip, c.requested
	c.setClip(outer.Intersect(r), r)
	draw()
	c.setClip(outer, outerRequested)
}

// Faded runs draw with its shapes' opacity multiplied by opacity.
func (c *Canvas) Faded(opacity float64, draw func()) {
	outer := c.fade
	c.fade = 1 - (1-outer)*opacity
	draw()
	c.fade = outer
}

func (c *Canvas) add(kind Kind, color Color) *Shape {
	if c.fade > 0 {
		color = color.Alpha(1 - c.fade)
	}
	c.Shapes = append(c.Shapes, Shape{Kind: kind, Color: color})
	return &c.Shapes[len(c.Shapes)-1]
}

// Fill draws a rectangle with rounded corners. Its edges snap to device pixels.
func (c *Canvas) Fill(r Rect, radius float64, color Color) { c.Outline(r, radius, 0, color) }

// Outline draws a border of a width just inside r.
func (c *Canvas) Outline(r Rect, radius, width float64, color Color) {
	if !r.Empty() {
		s := c.add(KindBox, color)
		s.Rect, s.Radius, s.Width = r, radius, width
	}
}

// Panel draws a filled rectangle with a thin border.
func (c *Canvas) Panel(r Rect, radius float64, fill, border Color) {
	c.Fill(r, radius, fill)
	c.Outline(r, radius, 1, border)
}

// Dot draws a filled circle.
func (c *Canvas) Dot(center Point, radius float64, color Color) { c.Circle(center, radius, 0, color) }

// Circle draws a ring of a width just inside radius.
func (c *Canvas) Circle(center Point, radius, width float64, color Color) {
	s := c.add(KindDisc, color)
	s.Rect, s.Width = Around(center, 2*radius, 2*radius), width
}

// HLine draws a horizontal line one pixel thick, snapped to pixels.
func (c *Canvas) HLine(x0, x1, y float64, color Color) {
	c.Fill(Rect{x0, y - 0.5, x1 - x0, 1}, 0, color)
}

// VLine draws a vertical line one pixel thick, snapped to pixels.
func (c *Canvas) VLine(x, y0, y1 float64, color Color) {
	c.Fill(Rect{x - 0.5, y0, 1, y1 - y0}, 0, color)
}

func (c *Canvas) copyPoints(points []Point) []Point {
	start := len(c.points)
	c.points = append(c.points, points...)
	return c.points[start:len(c.points):len(c.points)]
}

// Line joins points with a line of a width.
func (c *Canvas) Line(width float64, color Color, points ...Point) {
	if len(points) >= 2 {
		s := c.add(KindLine, color)
		s.Width, s.Points = width, c.copyPoints(points)
	}
}

// Dashed is Line in dashes.
func (c *Canvas) Dashed(width float64, color Color, points ...Point) {
	const dash, period = 5.0, 9.0
	travelled := 0.0
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		length := a.Distance(b)
		if !(length > 0 && length < 1e5) {
			continue
		}
		for start := -math.Mod(travelled, period); start < length; start += period {
			if from, to := max(start, 0), min(start+dash, length); to > from {
				c.Line(width, color, a.Toward(b, from/length), a.Toward(b, to/length))
			}
		}
		travelled += length
	}
}

// Band fills the area between two edges. The points come in pairs that cross
// the band: one on the first edge, then its partner on the second.
func (c *Canvas) Band(color Color, pairs ...Point) {
	if len(pairs) >= 4 {
		c.add(KindBand, color).Points = c.copyPoints(pairs)
	}
}
