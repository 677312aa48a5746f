//go:build !js

package viz

import (
	"image"
	"image/color"
	"math"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
)

// icon draws the logo, a ring of three arcs, for the window.
func icon(size int) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	radius := float64(size) / 2
	track, thickness := chart.Circle(shape.Pt(radius, radius), radius), radius*0.42
	for y := range size {
		for x := range size {
			t, height := track.Locate(shape.Pt(float64(x)+0.5, float64(y)+0.5))
			arc, along := math.Modf(3 * t)
			fromEnd := (min(along, 1-along) - 0.06) * track.LengthAt(height) / 3
			inside := min(-height, thickness+height, fromEnd)
			picture.SetNRGBA(x, y, color.NRGBA(theme.Light.Servers[int(arc)%3].Alpha(inside+0.5)))
		}
	}
	return picture
}
