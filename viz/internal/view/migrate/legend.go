package migrate

import (
	"slices"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// A legend has a group of entries for each of the top left, top right and bottom left corners.
type legend [3][]chart.Entry

func circleLegend(m chart.Moves, p *namedMoves) legend {
	t, palette := m.Palette.Theme, m.Palette
	shade := []chart.Entry{{Color: m.Shade(), Label: "owner changes"}}
	var servers []chart.Entry
	add := func(server int, role string) {
		if server >= 0 {
			servers = append(servers, chart.Entry{Color: palette.Own(server), Label: p.all.Tag(server) + role})
		}
	}
	if palette.Colorful() {
		// Regions have their own labels, so only lanes need a legend.
		if slices.ContainsFunc(p.Whole.Sides[:], func(s result.Side) bool { return s.Regions == nil }) {
			for _, server := range palette.LaneServers() {
				add(server, "")
			}
		}
		return legend{shade, servers}
	}
	add(p.Loser, " loses most")
	add(p.Gainer, " gains most")
	add(palette.Lit, "")
	keys := []chart.Entry{{Color: t.Grey, Label: "key stays"}}
	if palette.Lit < 0 {
		keys = append(keys, chart.Entry{Color: t.Muted, Label: "will move"}, chart.Entry{Color: t.Accent, Label: "has moved"})
	}
	return legend{shade, servers, keys}
}

// placeLegend draws a legend in the corners beside the circle that fills r, or else cuts rows from its top.
func placeLegend(e *view.Env, r *shape.Rect, l legend) {
	const rowH = 18
	style, center := e.UI.Theme.Small(), r.Center()
	var boxes []shape.Rect
	for corner, group := range l {
		box := shape.Box(r.X, r.Y, 0, rowH)
		for _, entry := range group {
			box.W = max(box.W, 15+style.Width(entry.Label))
		}
		switch corner {
		case 1:
			box.X = r.Right() - box.W
		case 2:
			box.Y = r.Bottom() - rowH*float64(len(group))
		}
		for range group {
			boxes = append(boxes, box)
			box.Y += rowH
		}
	}
	entries := slices.Concat(l[:]...)
	if slices.ContainsFunc(boxes, func(box shape.Rect) bool {
		nearest := shape.Pt(shape.Clamp(center.X, box.X, box.Right()), shape.Clamp(center.Y, box.Y, box.Bottom()))
		return nearest.Distance(center) < min(r.W, r.H)/2
	}) {
		chart.WrappedLegend(&e.UI.Canvas, r, style, entries...)
		r.CutTop(6)
		return
	}
	for i, entry := range entries {
		chart.Legend(&e.UI.Canvas, boxes[i], style, entry)
	}
}
