package explore

import (
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// routeCard stands in for the circle where a system has no points: it follows the key through the system's formula.
func (v *View) routeCard(e *view.Env, r shape.Rect) {
	card := view.Card{ID: "route", Title: "Where a key goes", Brief: "Key", Tools: func(header *shape.Rect) {
		// An enlarged number line has the same field.
		if e.Scenario.Camera.Enlarged != lineID {
			v.keyField(e, header.CutRight(shape.Clamp(header.W-160, 130, 240)))
		}
	}}
	e.Cards.Draw(r, card, func(r shape.Rect) {
		whenMeasured(e, r, func(m *result.Measurement) { v.drawRoute(e, r, m) })
	})
}

func (v *View) drawRoute(e *view.Env, r shape.Rect, m *result.Measurement) {
	t, info, s := e.UI.Theme, m.Ring.Info(), v.keys.describe(e)
	route := v.keys.route(e)
	if route == nil {
		e.Cards.Notice(r, "Type a key to see its server. "+noRegions(m))
		return
	}
	e.UI.Interact(ui.Control{ID: "route", Role: ui.RolePicture, Label: "Where a key goes", Value: s.String(), Rect: r, SkipTab: true})
	if note := noRegions(m); r.H > 280 {
		style := t.Note().Centered()
		e.UI.Paragraph(note, r.CutBottom(style.Height(note, r.W)), style)
	}
	p, owner := e.PaletteFor(v.keys.lookup.For.Ring), t.Well
	if route.Owner >= 0 {
		p.Lit = route.Owner
		owner = p.Own(route.Owner)
	}
	boxH := shape.Clamp(r.H/6.5, 26, 64)
	gap := min((r.H-3*boxH-8)/2, 72)
	col := ui.ColumnIn(shape.Around(r.Center(), min(r.W, 380), 3*boxH+2*gap))
	step := func(fill, ink shape.Color, wordings ...string) {
		box, style := col.Next(boxH), t.Title().Sized(shape.Clamp(boxH/3, 14, 20)).In(ink).Centered()
		e.UI.Fill(box, 10, fill)
		e.UI.Label(style.Best(box.W-24, wordings...), box.Inset(12, 0), style)
	}
	arrow := func(wordings ...string) {
		row := col.Next(gap)
		chart.Arrow(&e.UI.Canvas, shape.Pt(row.Center().X, row.Y+5), shape.Pt(row.Center().X, row.Bottom()-5), t.Muted)
		row.CutLeft(row.W/2 + 12)
		e.UI.Label(t.Note().First(row.W, wordings...), row, t.Note())
	}
	step(t.Well, t.Ink, s.key)
	arrow("hash the key")
	step(t.Well, t.Ink, format.Hash(route.Hash, v.keys.lookup.For.Ring.HashBits()))
	arrow(info.Formula+", N = "+format.Count(m.Up), info.Formula)
	step(owner, theme.On(owner), p.Name(route.Owner), p.Tag(route.Owner))
}

// noRegions says why a system has no picture of a ring.
func noRegions(m *result.Measurement) string {
	info := m.Ring.Info()
	return format.Sentence(info.Name) + " has no points and no regions: " + info.OwnerRule + "."
}
