package shape

import (
	"math"
	"slices"
)

// Bounds returns a rectangle that holds all that a shape paints, soft edges included.
func (s *Shape) Bounds() Rect {
	const softEdge = 2
	switch s.Kind {
	case KindText:
		return s.Rect.Inset(-s.Size/2, -s.Size/2) // accents, descenders and overhangs
	case KindLine, KindBand:
		low, high := s.Points[0], s.Points[0]
		for _, p := range s.Points[1:] {
			low.X, low.Y = Clamp(low.X, math.Inf(-1), p.X), Clamp(low.Y, math.Inf(-1), p.Y)
			high.X, high.Y = Clamp(high.X, p.X, math.Inf(1)), Clamp(high.Y, p.Y, math.Inf(1))
		}
		return Rect{low.X, low.Y, high.X - low.X, high.Y - low.Y}.Inset(-s.Width-softEdge, -s.Width-softEdge)
	}
	return s.Rect.Inset(-softEdge, -softEdge)
}

func (s *Shape) equal(t *Shape) bool {
	return s.Kind == t.Kind && s.Color == t.Color && s.Rect == t.Rect && s.Radius == t.Radius && s.Width == t.Width &&
		s.Size == t.Size && s.Bold == t.Bold && s.Text == t.Text && slices.Equal(s.Points, t.Points)
}

// Painted remembers what is on a screen, so that only what changes need be painted again.
type Painted struct {
	shapes []Shape
	points []Point
	// fullRepaints counts the consecutive pictures that changed the whole screen.
	fullRepaints int
}

// Replace takes shapes as the new picture of a screen, and returns an area
// outside which it is the same as the last one. That may be Empty.
func (p *Painted) Replace(shapes []Shape, screen Rect) Rect {
	changed := changedArea(p.shapes, shapes, screen)
	// While every frame is repainted in full, copying each one would be wasted, so keep only a few.
	const keepEvery = 8
	if p.fullRepaints++; changed != screen {
		p.fullRepaints = 0
	}
	if changed.Empty() {
		return changed
	}
	if p.fullRepaints > 2 && p.fullRepaints%keepEvery != 0 {
		p.shapes = p.shapes[:0]
		return changed
	}
	p.shapes, p.points = append(p.shapes[:0], shapes...), p.points[:0]
	for i := range p.shapes {
		if s := &p.shapes[i]; s.Points != nil {
			p.points = append(p.points, s.Points...)
			s.Points = p.points[len(p.points)-len(s.Points):]
		}
	}
	return changed
}

func changedArea(before, after []Shape, screen Rect) Rect {
	// Added or removed shapes shift the rest, so the two lists are matched from both ends.
	for len(before) != len(after) && len(before) > 0 && len(after) > 0 && before[len(before)-1].equal(&after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	var changed Rect
	for i := range max(len(before), len(after)) {
		if i < len(before) && i < len(after) && before[i].equal(&after[i]) {
			continue
		}
		for _, list := range [...][]Shape{before, after} {
			if i >= len(list) {
				continue
			}
			changed = changed.Union(list[i].Bounds())
			// A clip affects all later shapes. And beyond half the screen, a partial repaint saves little.
			if list[i].Kind == KindClip || !(changed.W*changed.H < screen.W*screen.H/2) {
				return screen
			}
		}
	}
	return changed
}
