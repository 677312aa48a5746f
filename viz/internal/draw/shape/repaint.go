package shape

import (
	"math"
	"slices"
)

// Bounds returns a rectangle that holds all that a shape paints, soft edges included.
func (s *Shape) Bounds() Rect {
	const fringe = 2
	switch s.Kind {
	case KindText:
		return s.Rect.Inset(-s.Size/2, -s.Size/2) // accents, descenders and overhangs
	case KindLine, KindBand:
		low, high := s.Points[0], s.Points[0]
		for _, p := range s.Points[1:] {
			low.X, low.Y = Clamp(low.X, math.Inf(-1), p.X), Clamp(low.Y, math.Inf(-1), p.Y)
			high.X, high.Y = Clamp(high.X, p.X, math.Inf(1)), Clamp(high.Y, p.Y, math.Inf(1))
		}
		return Rect{low.X, low.Y, high.X - low.X, high.Y - low.Y}.Inset(-s.Width-fringe, -s.Width-fringe)
	}
	return s.Rect.Inset(-fringe, -fringe)
}

func (s *Shape) equal(t *Shape) bool {
	return s.Kind == t.Kind && s.Color == t.Color && s.Rect == t.Rect && s.Radius == t.Radius && s.Width == t.Width &&
		s.Size == t.Size && s.Bold == t.Bold && s.Text == t.Text && slices.Equal(s.Points, t.Points)
}

// Painted remembers what is on a screen, so that only what changes need be painted again.
type Painted struct {
	shapes []Shape
	points []Point
	// wholeRun counts the pictures in a row that changed all over.
	wholeRun int
}

// Replace takes shapes as the new picture of a screen, and returns an area
// outside which it is the same as the last one. That may be Empty.
func (p *Painted) Replace(shapes []Shape, screen Rect) Rect {
	changed := difference(p.shapes, shapes, screen)
	// In a long animation a copy of every picture would cost more than it saves.
	const keepEvery = 8
	if p.wholeRun++; changed != screen {
		p.wholeRun = 0
	}
	if changed.Empty() {
		return changed
	}
	if p.wholeRun > 2 && p.wholeRun%keepEvery != 0 {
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

func difference(was, is []Shape, screen Rect) Rect {
	// Shapes that come or go shift the rest, so the two lists are matched from both ends.
	for len(was) != len(is) && len(was) > 0 && len(is) > 0 && was[len(was)-1].equal(&is[len(is)-1]) {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	var changed Rect
	for i := range max(len(was), len(is)) {
		if i < len(was) && i < len(is) && was[i].equal(&is[i]) {
			continue
		}
		for _, list := range [...][]Shape{was, is} {
			if i >= len(list) {
				continue
			}
			changed = changed.Union(list[i].Bounds())
			// A clip changes what later shapes show, and past half the screen there is little left to save.
			if list[i].Kind == KindClip || !(changed.W*changed.H < screen.W*screen.H/2) {
				return screen
			}
		}
	}
	return changed
}
