package explore

import (
	"cmp"
	"fmt"
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// A welcome is the introduction above the welcome scenario. It stays after an edit, until
// the user leaves the view or loads a fleet, because hiding it would move the layout during a drag.
type welcome struct {
	shown    bool
	lastPass int
}

func (w *welcome) draw(e *view.Env, r *shape.Rect) {
	stillShown := w.shown && w.lastPass == e.UI.Pass()-1 && e.Scenario.Ring.Fleet == ""
	w.shown, w.lastPass = stillShown || e.Scenario == scenario.Welcome(), e.UI.Pass()
	if !w.shown {
		return
	}
	learn, style := ui.Button{ID: "learn", Label: "New here? Take the lessons", On: true}, e.UI.Theme.Body()
	if e.Layout.OneColumn(*r) {
		learn.Label, style = "Lessons", style.Sized(13)
	}
	row := r.CutTop(e.UI.SmallRowHeight())
	r.CutTop(e.Layout.Gap() / 2)
	if e.UI.Button(row.CutRight(e.UI.ButtonWidth(learn.Label)), learn) {
		e.Scenario.Camera.View = "lessons"
	}
	row.CutRight(8)
	text := style.First(row.W, "Consistent hashing spreads keys over servers: a key goes to the next server's point on a ring. Drag a slider to see.")
	text = cmp.Or(text, "Consistent hashing: a key goes to the next server's point on a ring.")
	box := shape.Around(row.Center(), row.W, style.Height(text, row.W))
	e.UI.Prose(ui.ColumnIn(box), text, style)
}

// presets fills a row with a button per preset, or with a list if the buttons do not fit.
func presets(e *view.Env, row shape.Rect) {
	choice := ui.Choice[int]{ID: "presets", Label: "Try a ring…"}
	buttonW := func(p scenario.Preset) float64 { return e.UI.Theme.Note().Strong().Width(p.Title) + 16 }
	current := slices.IndexFunc(scenario.Presets, func(p scenario.Preset) bool { return p.Ring == e.Scenario.Ring })
	width := 0.0
	for i, p := range scenario.Presets {
		choice.Options = append(choice.Options, ui.Option[int]{Value: i, Label: p.Title})
		width += buttonW(p)
	}
	spare := (row.W - width) / float64(len(scenario.Presets))
	if spare < 0 {
		ui.Select(e.UI, row, current, choice, func(i int) { e.Scenario = e.Scenario.With(scenario.Presets[i]) })
		return
	}
	if spare > 9 {
		e.UI.Label("Try", row.CutLeft(32), e.UI.Theme.Note())
		spare = min(spare-5, 18)
	}
	for i, p := range scenario.Presets {
		cell := row.CutLeft(buttonW(p) + spare)
		cell.CutRight(6)
		if e.UI.Button(cell, ui.Button{ID: fmt.Sprint("preset.", i), Label: p.Title, Tip: p.Story, On: i == current}) {
			e.Scenario = e.Scenario.With(p)
		}
	}
}
