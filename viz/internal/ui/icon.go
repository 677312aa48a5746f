package ui

import "ringscope/viz/internal/draw/shape"

// An Icon draws a small symbol around a point.
type Icon func(c *shape.Canvas, at shape.Point, color shape.Color)

// strokes makes an Icon of lines, each a list of x, y offsets.
func strokes(lines ...[]float64) Icon {
	return func(c *shape.Canvas, at shape.Point, color shape.Color) {
		var buffer [12]shape.Point
		for _, line := range lines {
			points := buffer[:0]
			for i := 0; i < len(line); i += 2 {
				points = append(points, at.Add(line[i], line[i+1]))
			}
			c.Line(1.5, color, points...)
		}
	}
}

// The icons that are only lines.
var (
	IconCheck   = strokes([]float64{-4, 0, -1, 3, 4, -3})
	IconDown    = strokes([]float64{-4.5, -2, 0, 2.5, 4.5, -2})
	IconUp      = strokes([]float64{-4.5, 2, 0, -2.5, 4.5, 2})
	IconLeft    = strokes([]float64{2, -4.5, -2.5, 0, 2, 4.5})
	IconRight   = strokes([]float64{-2, -4.5, 2.5, 0, -2, 4.5})
	IconClose   = strokes([]float64{-4, -4, 4, 4}, []float64{-4, 4, 4, -4})
	IconEnlarge = strokes([]float64{1, -5.5, 5.5, -5.5, 5.5, -1}, []float64{-1, 5.5, -5.5, 5.5, -5.5, 1}, []float64{5, -5, 1.5, -1.5}, []float64{-5, 5, -1.5, 1.5})
	IconShrink  = strokes([]float64{1.5, -6, 1.5, -1.5, 6, -1.5}, []float64{-1.5, 6, -1.5, 1.5, -6, 1.5}, []float64{5.5, -5.5, 2, -2}, []float64{-5.5, 5.5, -2, 2})
	IconUndo    = strokes([]float64{-2.5, -6, -6, -2.5, -2.5, 1}, []float64{-6, -2.5, 2, -2.5, 4.8, -1.3, 6, 1.5, 4.8, 4.3, 2, 5.5, -2, 5.5})
	IconRedo    = strokes([]float64{2.5, -6, 6, -2.5, 2.5, 1}, []float64{6, -2.5, -2, -2.5, -4.8, -1.3, -6, 1.5, -4.8, 4.3, -2, 5.5, 2, 5.5})
	IconPower   = strokes([]float64{0, -6, 0, 0}, []float64{-3, -4, -4.7, -1.8, -5, 1, -3.5, 3.8, -1.3, 5, 1.3, 5, 3.5, 3.8, 5, 1, 4.7, -1.8, 3, -4})
	IconMenu    = strokes([]float64{-7, -5, 7, -5}, []float64{-7, 0, 7, 0}, []float64{-7, 5, 7, 5})
	IconMinus   = Glyph("−")
	IconPlus    = Glyph("+")
)

// Glyph makes an Icon of a character.
func Glyph(character string) Icon {
	return func(c *shape.Canvas, at shape.Point, color shape.Color) {
		c.Text(character, at, shape.Style{Size: 15, Color: color, Align: shape.Center})
	}
}

// IconContrast is a half-filled circle.
func IconContrast(c *shape.Canvas, at shape.Point, color shape.Color) {
	c.Circle(at, 7, 1.5, color)
	c.Clipped(shape.Box(at.X-8, at.Y-8, 8, 16), func() { c.Dot(at, 6.5, color) })
}

// IconLock marks a control that is fixed.
func IconLock(c *shape.Canvas, at shape.Point, color shape.Color) {
	c.Circle(at.Add(0, -2.5), 3.2, 1.3, color)
	c.Fill(shape.Around(at.Add(0, 2), 9, 7), 1.5, color)
}
