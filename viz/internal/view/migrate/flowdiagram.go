package migrate

import (
	"fmt"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

const flowDiagramID = "flow-diagram"

func (v *View) flowDiagramCard(e *view.Env, r shape.Rect) {
	card := view.Card{ID: flowDiagramID, Title: "Where keys go", Legend: []string{"exact shares of all keys", "exact shares", "exact"}}
	if v.shown != nil && v.shown.Comparison.Diff.Sampled > 0 {
		card.Legend = []string{"shares of " + format.Count(v.shown.Comparison.Diff.Sampled) + " sampled keys", "sampled"}
	}
	v.movesCard(e, r, card, func(e *view.Env, r shape.Rect, p *namedMoves) {
		value := fmt.Sprintf("%s of keys go from %s to %s", format.Percent(p.Comparison.Diff.Moved), format.Plural(p.Losing.Count, "server"), format.Plural(p.Gaining.Count, "server"))
		if p.Comparison.Diff.Sampled == 0 {
			value = "exactly " + value
		}
		state := e.UI.Interact(ui.Control{ID: flowDiagramID, Role: ui.RolePicture, Label: "Flows of keys between servers", Value: value, Rect: r})
		e.UI.FocusRing(state, r, 4)
		if !cardVisible(e) {
			return
		}
		for _, row := range chart.Flows(&e.UI.Canvas, r, p.Moves, p.palette(e)) {
			if state.Hovered && row.Rect.Contains(e.UI.Pointer()) {
				e.Selection.Point(state, p.name(row.Server))
				e.UI.Tip(row.Rect, p.describeServer(row.Server))
			}
		}
	})
}
