package ui

import "ringscope/viz/internal/draw/shape"

// A shapeRange is a part of Context.Shapes.
type shapeRange struct{ from, to int }

// ScreenOnly runs draw, and leaves its shapes out of exported pictures. Use it for
// hints and for controls that a view draws itself; the widgets here do so already.
func (c *Context) ScreenOnly(draw func()) {
	defer c.screenOnlyFrom(len(c.Shapes))
	draw()
}

// screenOnlyFrom marks the shapes from an index to the last one drawn.
func (c *Context) screenOnlyFrom(from int) {
	c.screenOnly = append(c.screenOnly, shapeRange{from, len(c.Shapes)})
}

// Exported returns a copy of Shapes[from:to] without those that are for the screen only.
func (c *Context) Exported(from, to int) []shape.Shape {
	skip := make([]bool, to-from)
	for _, r := range c.screenOnly {
		for i := max(r.from, from); i < min(r.to, to); i++ {
			skip[i-from] = true
		}
	}
	var shapes []shape.Shape
	for i, s := range c.Shapes[from:to] {
		if !skip[i] {
			shapes = append(shapes, s)
		}
	}
	return shapes
}
