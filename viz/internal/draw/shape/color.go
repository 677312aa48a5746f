package shape

import "math"

// A Color is sRGB with straight alpha.
type Color struct{ R, G, B, A uint8 }

// RGB returns the opaque color 0xRRGGBB.
func RGB(hex uint32) Color { return Color{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255} }

// Alpha returns c with its opacity multiplied by a.
func (c Color) Alpha(a float64) Color {
	c.A = uint8(float64(c.A)*Clamp(a, 0, 1) + 0.5)
	return c
}

// Mix returns the color a fraction t of the way from c to d.
func (c Color) Mix(d Color, t float64) Color {
	mix := func(a, b uint8) uint8 { return uint8(Lerp(float64(a), float64(b), t) + 0.5) }
	return Color{mix(c.R, d.R), mix(c.G, d.G), mix(c.B, d.B), mix(c.A, d.A)}
}

var linearLight = func() (table [256]float64) {
	for i := range table {
		v := float64(i) / 255
		table[i] = v / 12.92
		if v > 0.04045 {
			table[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return table
}()

func (c Color) luminance() float64 {
	return 0.2126*linearLight[c.R] + 0.7152*linearLight[c.G] + 0.0722*linearLight[c.B]
}

// Contrast returns the WCAG contrast ratio of two opaque colors, from 1 to 21.
func (c Color) Contrast(d Color) float64 {
	a, b := c.luminance()+0.05, d.luminance()+0.05
	return max(a/b, b/a)
}
