package viewtest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ringscope/viz/internal/draw/shape"
)

// CheckLayout fails the test for each of LayoutProblems.
func (d *Driver) CheckLayout() {
	d.t.Helper()
	for _, problem := range d.LayoutProblems() {
		d.t.Errorf("%.0f×%.0f: %s", d.Screen.W, d.Screen.H, problem)
	}
}

// LayoutProblems lists text that is too small, shortened, cut off at the side or on top of
// other text, and shapes that are not numbers. Text that a later opaque box
// hides, as under a dialog or a tip, does not count.
func (d *Driver) LayoutProblems() []string {
	type piece struct {
		text string
		ink  shape.Rect
	}
	var problems []string
	var visible []piece
	clip := d.Screen
	for _, s := range d.Env.UI.Shapes {
		sum := s.Rect.X + s.Rect.Y + s.Rect.W + s.Rect.H
		for _, p := range s.Points {
			sum += p.X + p.Y
		}
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			problems = append(problems, fmt.Sprintf("a shape of kind %d is at %v", s.Kind, s.Rect))
		}
		switch {
		case s.Kind == shape.KindClip:
			clip = s.Rect
		case s.Kind == shape.KindBox && s.Width == 0 && s.Color.A == 255 && s.Rect.W > 40 && s.Rect.H > 20:
			visible = slices.DeleteFunc(visible, func(p piece) bool { return p.ink.Overlaps(s.Rect.Intersect(clip)) })
		case s.Kind == shape.KindText && s.Color.A > 0:
			if s.Size < 12 {
				problems = append(problems, fmt.Sprintf("%q is only %g px", s.Text, s.Size))
			}
			ink := s.Rect.Inset(0.6, s.Size*0.14)
			if clip.Empty() || ink.Bottom() <= clip.Y || ink.Y >= clip.Bottom() {
				continue // scrolled away
			}
			if ink.X < clip.X || ink.Right() > clip.Right() {
				problems = append(problems, fmt.Sprintf("%q is cut off at the side", s.Text))
			}
			if head, tail, cut := strings.Cut(s.Text, "…"); cut && head != "" && tail != "" && !d.LongNames {
				problems = append(problems, fmt.Sprintf("%q is shortened", s.Text))
			}
			visible = append(visible, piece{s.Text, ink.Intersect(clip)})
		}
	}
	for i, a := range visible {
		for _, b := range visible[:i] {
			if a.ink.Overlaps(b.ink) {
				problems = append(problems, fmt.Sprintf("%q overlaps %q at %.0f, %.0f", a.text, b.text, a.ink.X, a.ink.Y))
			}
		}
	}
	return problems
}
