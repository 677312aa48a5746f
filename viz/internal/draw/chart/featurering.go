package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/model/footprint"
)

// A FeatureRing is the emblem of the ring for a combination of features: an arc
// in the colour of each feature that it needs, around discs for its memory.
type FeatureRing struct {
	Theme    *theme.Theme
	Features int
	Needs    footprint.Combination
	// Before and After are the discs' areas, as fractions of the room inside.
	Before, After float64
}

// Draw draws the emblem in a circle.
func (g FeatureRing) Draw(c *shape.Canvas, center shape.Point, radius float64) {
	t, width := g.Theme, shape.Clamp(radius*0.2, 2, 9)
	c.Circle(center, radius, width, t.Rule)
	track, gap := Circle(center, radius), 0.0
	if g.Features > 1 {
		gap = 0.7 / (2 * math.Pi * radius)
	}
	for i := range g.Features {
		if g.Needs.Has(i) {
			// A few pieces are smooth enough at this size, and there may be a thousand arcs.
			var buffer [2 * 49]shape.Point
			pairs, pieces := buffer[:0], min(1+int(8*math.Sqrt(radius))/g.Features, 48)
			for piece := range pieces + 1 {
				along := shape.Lerp(float64(i)/float64(g.Features)+gap, float64(i+1)/float64(g.Features)-gap, float64(piece)/float64(pieces))
				inner, outer := track.Across(along, -width, 0)
				pairs = append(pairs, inner, outer)
			}
			c.Band(t.Servers[i], pairs...)
		}
	}
	room := radius - width*1.5
	disc := func(area float64, color shape.Color) {
		if area > 0 {
			c.Dot(center, max(room*math.Sqrt(area), 0.6), color)
		}
	}
	disc(g.Before, t.Grey)
	disc(g.After, t.Ink)
	if g.After > g.Before { // the smaller disc goes on top
		disc(g.Before, t.Grey)
	}
}
