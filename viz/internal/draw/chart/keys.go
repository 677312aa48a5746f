package chart

import (
	"math"

	"ringscope/ring"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
)

// Key draws a key at a height and, if it is known, its walk to a point. It
// returns where the key is and whether that is in view.
func (s Strip) Key(c *shape.Canvas, hash uint64, point *uint64, direction ring.Direction, height, pointHeight float64) (shape.Point, bool) {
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
			from, to := s.Track.Across(pointT, height, pointHeight)
			if math.Abs(pointT-keyT)*s.Track.Length < minArrowLength {
				c.Line(1.5, t.Ink, from, to)
			} else {
				Arrow(c, from, to, t.Ink)
			}
		}
	}
	at := s.Track.At(min(keyT, 1), height)
	if keyT <= 1 {
		KeyMark(c, t, at)
	}
	return at, keyT <= 1
}

// minArrowLength is the shortest walk that ends in an arrowhead. On a shorter one it would touch the key.
const minArrowLength = 8

// KeyMark draws the symbol of the selected key.
func KeyMark(c *shape.Canvas, t *theme.Theme, at shape.Point) {
	c.Dot(at, 6, t.Ink)
	c.Dot(at, 4, t.Card)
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

// Dots scatters keys between two heights, each in its owner's color.
// Dots that lie on the strip have the card's color, since the region under them has the owner's.
func (s Strip) Dots(c *shape.Canvas, hashes []uint64, owners []int, low, high float64) {
	onStrip := high < 0 && low > -s.Thickness
	radius := shape.Clamp(3.2-float64(len(hashes))*s.Axis.Span/500, 1.6, 3)
	for i, hash := range hashes {
		if t := s.Axis.Middle(hash); t <= 1 {
			color := s.Palette.Theme.Grey
			if onStrip {
				color = s.Palette.Theme.Card
			} else if s.Palette.Marked(owners[i]) {
				color = s.Palette.Color(owners[i])
			}
			// Multiples of the golden ratio spread evenly, however many there are.
			spread := float64(i) * (math.Phi - 1)
			c.Dot(s.Track.At(t, shape.Lerp(low, high, spread-math.Floor(spread))), radius, color)
		}
	}
}
