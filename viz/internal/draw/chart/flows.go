package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
)

// flowRowH is the least height of one end of a flow, which holds its label.
const flowRowH = 16

// A FlowRow is where one server's end of the flows was drawn.
type FlowRow struct {
	Server int
	Rect   shape.Rect
}

// Flows draws a bar of all keys and, under it, the keys that move as ribbons from their old servers to their new ones.
func Flows(c *shape.Canvas, r shape.Rect, m *result.Moves, p Palette) []FlowRow {
	t, moved := p.Theme, m.Comparison.Diff.Moved
	stayBar(c, &r, moved, p)
	if moved == 0 || r.H < 3*flowRowH {
		return nil
	}
	heads := r.CutTop(18)
	c.Label("from", heads, t.Small())
	c.Label("to", heads, t.Small().RightAligned())
	g := m.GroupedFlows(int(shape.Clamp(r.H/(flowRowH+2), 2, result.MaxNamedFlowServers)))
	if len(g.From) == 0 {
		return nil
	}
	scale := min(flowScale(g.From, r.H), flowScale(g.To, r.H))
	from, fromRows := flowEnds(c, &r, g.From, scale, p, false)
	to, toRows := flowEnds(c, &r, g.To, scale, p, true)
	for i, shares := range g.Shares {
		for j, share := range shares {
			color, opacity := flowColor(p, g.From[i]), 0.42
			if p.Lit >= 0 && g.From[i].Server != p.Lit && g.To[j].Server != p.Lit {
				opacity = 0.14
			}
			if share > 0 {
				ribbon(c, shape.Pt(r.X, from[i]), shape.Pt(r.Right(), to[j]), max(share*scale, 0.6), color.Alpha(opacity))
			}
			from[i] += share * scale
			to[j] += share * scale
		}
	}
	return append(fromRows, toRows...)
}

// stayBar cuts from the top of r a bar that is split into the keys that move and those that stay.
func stayBar(c *shape.Canvas, r *shape.Rect, moved float64, p Palette) {
	t, labels, bar := p.Theme, r.CutTop(18), r.CutTop(10)
	r.CutTop(6)
	style := t.Small().Strong().In(t.Warning)
	c.Label(style.First(labels.W/2, Share(moved)+" change server", Share(moved)+" move"), labels, style)
	c.Label(t.Small().First(labels.W/2, Share(1-moved)+" stay"), labels, t.Small().RightAligned())
	c.Fill(bar, 2, t.PaleGrey)
	if moved > 0 {
		c.Fill(bar.CutLeft(max(bar.W*moved, 2)), 2, t.Servers[5])
	}
}

// flowScale returns the most pixels per share at which the ends fit in a height.
func flowScale(ends []result.FlowEnd, height float64) float64 {
	total := 0.0
	for _, end := range ends {
		total += end.Share
	}
	scale := 0.72 * height / total // the rest is space between the ends
	for flowHeight(ends, scale) > height && scale*total > 1 {
		scale *= 0.97
	}
	return scale
}

func flowHeight(ends []result.FlowEnd, scale float64) (height float64) {
	for _, end := range ends {
		height += max(end.Share*scale+3, flowRowH)
	}
	return height
}

func flowColor(p Palette, end result.FlowEnd) shape.Color {
	if end.Server >= 0 && p.Colorful() {
		return p.Own(end.Server)
	}
	if end.Server < 0 && p.Colorful() {
		return p.Theme.Grey
	}
	return p.Theme.Servers[5]
}

// flowEnds cuts one side's bars and labels from r, and returns the top of each bar.
func flowEnds(c *shape.Canvas, r *shape.Rect, ends []result.FlowEnd, scale float64, p Palette, right bool) (tops []float64, rows []FlowRow) {
	const barW, gap = 9, 6
	t, name := p.Theme, p.Theme.Small().Strong().In(p.Theme.Ink)
	names, nameW, shareW := make([]string, len(ends)), 0.0, 0.0
	for i, end := range ends {
		switch names[i] = p.Tag(end.Server); {
		case end.Server >= 0 || end.Count == 0:
		case len(ends) == 1:
			names[i] = format.Plural(end.Count, "server")
		default:
			names[i] = format.Plural(end.Count, "other")
		}
		nameW, shareW = max(nameW, name.Width(names[i])), max(shareW, t.Small().Width(Share(end.Share)))
	}
	room := r.W * 0.42
	if right {
		room = r.W * 0.75
	}
	if nameW+shareW+barW+2*gap > room {
		shareW = -gap
	}
	var column, bars shape.Rect
	if width := math.Ceil(nameW + shareW + barW + 2*gap + 1); right {
		column = r.CutRight(width)
		bars = column.CutLeft(barW)
		column.CutLeft(gap)
	} else {
		column = r.CutLeft(width)
		bars = column.CutRight(barW)
		column.CutRight(gap)
	}
	spare := (r.H - flowHeight(ends, scale)) / float64(len(ends))
	for i, end := range ends {
		row := column.CutTop(flowHeight(ends[i:i+1], scale) + spare)
		top := row.Center().Y - end.Share*scale/2
		c.Fill(shape.Box(bars.X, top, barW, max(end.Share*scale, 1)), 0, flowColor(p, end))
		c.Text(names[i], shape.Pt(row.X, row.Center().Y), name)
		if shareW > 0 {
			c.Text(Share(end.Share), shape.Pt(row.Right(), row.Center().Y), t.Small().RightAligned())
		}
		if tops = append(tops, top); end.Server >= 0 {
			rows = append(rows, FlowRow{end.Server, row.Union(shape.Box(bars.X, row.Y, barW, row.H))})
		}
	}
	return tops, rows
}

// ribbon draws a band of a height whose top edge curves from one point to another.
func ribbon(c *shape.Canvas, from, to shape.Point, height float64, color shape.Color) {
	const steps = 20
	pairs := make([]shape.Point, 0, 2*steps+2)
	for i := range steps + 1 {
		t := float64(i) / steps
		top := shape.Pt(shape.Lerp(from.X, to.X, t), shape.Lerp(from.Y, to.Y, Smoothstep(t)))
		pairs = append(pairs, top, top.Add(0, height))
	}
	c.Band(color, pairs...)
}
