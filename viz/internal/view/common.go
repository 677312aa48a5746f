package view

import (
	"ringscope/ring"
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
)

// NoValue stands in for a figure that is not known.
const NoValue = "–"

// A Status says whether a job's result can be shown.
type Status struct {
	// Notice says why there is no result. It is empty if there is one.
	Notice string
	// Stale is set while a newer result is slow to come.
	Stale bool
}

// StatusOf returns the status of a slot. Its notice is failed followed by the
// job's error, or waiting until the first result arrives.
func StatusOf[J result.Job[R], R any](slot *result.Slot[J, R], stale bool, failed, waiting string) Status {
	switch {
	case slot.Err != nil:
		return Status{Notice: failed + slot.Err.Error()}
	case slot.Result == nil:
		return Status{Notice: waiting}
	}
	return Status{Stale: stale}
}

// Show fills r with the notice of a status, or else with body, dimmed if it is stale.
func (c *Cards) Show(r shape.Rect, s Status, body func(r shape.Rect)) {
	if s.Notice != "" {
		c.Notice(r, s.Notice)
		return
	}
	c.Dimmed(s.Stale, func() { body(r) })
}

// DrawResult is Draw for a card whose body needs a job's result.
func (c *Cards) DrawResult(r shape.Rect, card Card, s Status, body func(r shape.Rect)) {
	c.Draw(r, card, func(r shape.Rect) { c.Show(r, s, body) })
}

// PaletteOf returns the colours for any ring's servers. If stats is nil, none is marked as busiest or idlest.
func (e *Env) PaletteOf(roster *scenario.Roster, stats *ring.Stats) chart.Palette {
	p := chart.Palette{Theme: e.UI.Theme, Roster: roster, Busiest: -1, Idlest: -1, Lit: roster.Index(e.Selection.Lit())}
	if stats != nil {
		p.Busiest, p.Idlest = stats.Busiest, stats.Idlest
	}
	return p
}

// KeyStep consumes a press of one of two keys on a focused control. It returns -1 for back, 1 for forward, or else 0.
func (e *Env) KeyStep(state ui.Response, back, forward string) int {
	switch {
	case state.Focused && e.UI.Key(back):
		return -1
	case state.Focused && e.UI.Key(forward):
		return 1
	}
	return 0
}

// CutRow cuts a row and the gap below it from the top of r, and returns the row.
func (l Layout) CutRow(r *shape.Rect, height float64) shape.Rect {
	row := r.CutTop(height)
	r.CutTop(l.Gap())
	return row
}
