package shell_test

import (
	"regexp"
	"slices"
	"testing"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/viewtest"
)

func TestExportsHaveNoHintsOrControls(t *testing.T) {
	hint := regexp.MustCompile(`(?i)\b(click|tap|drag|hover|scroll|pinch|press|type a)\b`)
	for _, name := range scenario.Views {
		for _, width := range []float64{1920, 390} {
			d := viewtest.Open(t, "#n=4&k=3&span=0.25&view="+name+viewtest.Light, width, 1080)
			for _, picture := range d.Env.Cards.Pictures() {
				for _, s := range d.Env.Cards.ShapesOf(picture) {
					isButton := slices.ContainsFunc(d.Env.UI.Controls, func(c ui.Control) bool {
						return c.Role == ui.RoleButton && c.Label == s.Text && c.Rect.Contains(s.Rect.Center())
					})
					if s.Kind == shape.KindText && (isButton || hint.MatchString(s.Text)) {
						t.Errorf("%s, %g px wide: %s has %q", name, width, picture.ID, s.Text)
					}
				}
			}
		}
	}
}

func TestExportsHaveNoFocusRing(t *testing.T) {
	d := viewtest.Open(t, "#n=4&k=3", 390, 844)
	count := func() (shapes int) {
		for _, picture := range d.Env.Cards.Pictures() {
			shapes += len(d.Env.Cards.ShapesOf(picture))
		}
		return shapes
	}
	want := count()
	for _, id := range []string{"scatter", "line"} {
		d.Send(ui.Event{Kind: ui.FocusOn, Text: id})
		if d.Settle(); count() != want {
			t.Errorf("with the focus on %s there are %d shapes, want %d", id, count(), want)
		}
	}
}
