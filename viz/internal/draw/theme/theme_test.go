package theme

import (
	"testing"

	"ringscope/viz/internal/draw/shape"
)

func TestTextMeetsWCAGAAInBothThemes(t *testing.T) {
	for _, theme := range []*Theme{Light, Dark} {
		check := func(text, fill shape.Color) {
			t.Helper()
			if ratio := text.Contrast(fill); ratio < 4.5 {
				t.Errorf("dark=%v: %v on %v has contrast %.2f", theme.Dark, text, fill, ratio)
			}
		}
		for _, fill := range []shape.Color{theme.Ground, theme.Card, theme.Well, theme.Tint(theme.Accent), theme.Tint(theme.Warning)} {
			for _, text := range []shape.Color{theme.Ink, theme.Muted, theme.Accent, theme.Warning, theme.Good} {
				check(text, fill)
			}
		}
		check(theme.OnAccent, theme.Accent)
		check(theme.Card, theme.Warning)
		check(theme.Card, theme.Ink)
		for _, server := range append(theme.Servers[:], theme.Grey, theme.PaleGrey, theme.Accent) {
			check(theme.Legible(server), theme.Card)
			for paleness := 0.0; paleness < 1; paleness += 0.01 {
				fill := server.Mix(theme.Card, paleness)
				check(On(fill), fill)
			}
		}
	}
}
