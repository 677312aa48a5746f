package view

import (
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/ui"
)

// MoreSettings is the part of a side panel that stays closed until the user opens it.
type MoreSettings struct{ open bool }

// Open adds the row that opens and closes the part, and reports whether it is open.
// The row counts the settings inside that differ from their defaults, so that none acts unseen.
func (m *MoreSettings) Open(e *Env, col *ui.Column, changed int) bool {
	t, row := e.UI.Theme, col.Next(e.UI.RowHeight())
	label, icon := "More settings", ui.IconDown
	if changed > 0 {
		label += " (" + format.Count(changed) + " changed)"
	}
	state := e.UI.Interact(ui.Control{ID: "more-settings", Role: ui.RoleButton, Label: label, Rect: row, On: m.open})
	if state.Clicked {
		m.open = !m.open
	}
	if m.open {
		icon = ui.IconUp
	}
	text := e.UI.Label(label, row, t.Body().Sized(13).Strong().In(t.Accent))
	icon(&e.UI.Canvas, shape.Pt(text.Right()+12, row.Center().Y), t.Accent)
	e.UI.FocusRing(state, row, ui.Corner)
	col.Gap(4)
	return m.open
}
