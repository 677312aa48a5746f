// Package theme holds the colors and text styles, light and dark.
package theme

import "ringscope/viz/internal/draw/shape"

// A Theme names every color that the app draws with.
type Theme struct {
	Dark bool

	Ground, Card, Rule shape.Color // the page, cards on it, and thin borders
	Well               shape.Color // a shaded area inside a card
	Ink, Muted         shape.Color // text
	Grey, PaleGrey     shape.Color // marks that stand for no server in particular
	Accent, OnAccent   shape.Color
	Warning, Good      shape.Color

	Servers [8]shape.Color
}

var rgb = shape.RGB

// Light is the theme for bright rooms, and for reports.
var Light = &Theme{
	Ground: rgb(0xf4f5f8), Card: rgb(0xffffff), Rule: rgb(0xdde1e8), Well: rgb(0xf1f3f7),
	Ink: rgb(0x1b2230), Muted: rgb(0x5b6577),
	Grey: rgb(0xa6b0c2), PaleGrey: rgb(0xd3d9e3),
	Accent: rgb(0x2456d6), OnAccent: rgb(0xffffff), Warning: rgb(0xc2410c), Good: rgb(0x087a5a),
	Servers: [8]shape.Color{
		rgb(0x0072b2), rgb(0xe69f00), rgb(0x009e73), rgb(0xcc79a7),
		rgb(0x56b4e9), rgb(0xd55e00), rgb(0x7b61c9), rgb(0x8a8f2a),
	},
}

// Dark is Light's counterpart.
var Dark = &Theme{
	Dark:   true,
	Ground: rgb(0x0f131b), Card: rgb(0x191f2b), Rule: rgb(0x2e3749), Well: rgb(0x222a39),
	Ink: rgb(0xe8ecf4), Muted: rgb(0x9fa9bc),
	Grey: rgb(0x66728a), PaleGrey: rgb(0x3f4a60),
	Accent: rgb(0x7ea2ff), OnAccent: rgb(0x0f131b), Warning: rgb(0xff9157), Good: rgb(0x3fcfa2),
	Servers: [8]shape.Color{
		rgb(0x2b8fd6), rgb(0xeba91c), rgb(0x18b085), rgb(0xd487b2),
		rgb(0x7cc8f2), rgb(0xe8731c), rgb(0x957ee0), rgb(0xa2a83a),
	},
}

// Small is the style of hints, captions and axis labels. No text is smaller.
func (t *Theme) Small() shape.Style { return shape.Style{Size: 12, Color: t.Muted} }

// Note is the style of secondary text.
func (t *Theme) Note() shape.Style { return shape.Style{Size: 13, Color: t.Muted} }

// Body is the style of labels and prose.
func (t *Theme) Body() shape.Style { return shape.Style{Size: 14, Color: t.Ink} }

// Title is the style of a card's heading.
func (t *Theme) Title() shape.Style { return shape.Style{Size: 15, Color: t.Ink, Bold: true} }

// Tint returns the card color mixed with a little of c, for shading an area.
func (t *Theme) Tint(c shape.Color) shape.Color {
	if t.Dark {
		return t.Card.Mix(c, 0.14)
	}
	return t.Card.Mix(c, 0.08)
}

// On returns the color for text that lies on a fill.
func On(fill shape.Color) shape.Color {
	white, black := rgb(0xffffff), rgb(0x000000)
	if fill.Contrast(white) >= 4.5 {
		return white
	}
	return black
}

// Legible returns c mixed with just enough Ink to have the contrast that text needs.
func (t *Theme) Legible(c shape.Color) shape.Color {
	for min(c.Contrast(t.Card), c.Contrast(t.Well)) < 4.5 {
		c = c.Mix(t.Ink, 0.08)
	}
	return c
}
