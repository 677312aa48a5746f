package chart

import "ringscope/viz/internal/draw/shape"

// An Entry is one line of a legend.
type Entry struct {
	Color shape.Color
	Label string
}

// Legend draws entries in a row from the left of r, as many as fit, and returns their width.
func Legend(c *shape.Canvas, r shape.Rect, style shape.Style, entries ...Entry) float64 {
	left := r.X
	for _, entry := range entries {
		width := 14 + style.Width(entry.Label)
		if width > r.W {
			break
		}
		cell := r.CutLeft(width + 14)
		c.Fill(shape.Around(cell.CutLeft(10).Center(), 10, 10), 3, entry.Color)
		c.Text(entry.Label, shape.Pt(cell.X+4, cell.Center().Y), style)
	}
	return max(r.X-left-14, 0)
}

// WrappedLegend draws entries in as many rows as they need, cut from the top of r.
func WrappedLegend(c *shape.Canvas, r *shape.Rect, style shape.Style, entries ...Entry) {
	var row shape.Rect
	for _, entry := range entries {
		entry.Label = style.Fit(entry.Label, r.W-15)
		if 14+style.Width(entry.Label) > row.W {
			row = r.CutTop(18)
		}
		row.CutLeft(Legend(c, row, style, entry) + 12)
	}
}
