package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/model/footprint"
)

// A FeatureRing is a small picture of the ring for a combination of features: an arc
// in the color of each feature that it needs, around discs for its memory.
type FeatureRing struct {
	Theme    *theme.Theme
	Features int
	Needs    footprint.Combination
	// Before and After are the discs' areas, as fractions of the area inside the ring.
	Before, After float64
}

// Draw draws the picture in a circle.
func (g FeatureRing) Draw(c *shape.Canvas, center shape.Point, radius float64) {
	t, width := g.Theme, shape.Clamp(radius*0.2, 2, 9)
	c.Circle(center, radius, width, t.Rule)
	track, gap := Circle(center, radius), 0.0
	if g.Features > 1 {
		gap = 0.7 / (2 * math.Pi * radius)
	}
	for i := range g.Features {
		if g.Needs.Has(i) {
			// There may be a thousand arcs, so each gets only as many steps as its size needs.
			steps := min(1+int(8*math.Sqrt(radius))/g.Features, 48)
			track.band(c, float64(i)/float64(g.Features)+gap, float64(i+1)/float64(g.Features)-gap, -width, 0, steps, t.Servers[i])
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
