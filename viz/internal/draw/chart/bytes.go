package chart

import (
	"fmt"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/model/footprint"
)

// Bytes draws the bytes of one stored point, a cell for each.
type Bytes struct {
	Theme *theme.Theme
	Point footprint.Point
	// Hash and Server are written into the cells, high byte first, if Known.
	Hash, Server uint64
	Known        bool
}

// BytesLegend returns what the colors of Bytes stand for: hash, server, padding and directory.
func BytesLegend(t *theme.Theme) [4]Entry {
	return [...]Entry{{t.Servers[0], "hash"}, {t.Servers[1], "server"}, {t.PaleGrey, "padding"}, {t.Servers[6], "directory"}}
}

// Draw draws the cells from the left of r, so that their total width shows the point's size.
func (b Bytes) Draw(c *shape.Canvas, r shape.Rect, pxPerByte float64) {
	t, p, legend := b.Theme, b.Point, BytesLegend(b.Theme)
	gap, corner := min(pxPerByte/8, 3), min(pxPerByte/5, 5)
	next := func() shape.Rect {
		cell := r.CutLeft(pxPerByte)
		cell.W -= gap
		return cell
	}
	field := func(bytes int, value uint64, color shape.Color) {
		style := t.Small().Sized(shape.Clamp(min(r.H*0.45, pxPerByte*0.4), 12, 26)).Strong().Centered().In(theme.On(color))
		for i := bytes - 1; i >= 0; i-- {
			cell := next()
			c.Fill(cell, corner, color)
			switch digits := fmt.Sprintf("%02X", byte(value>>(8*i))); {
			case !b.Known:
			case cell.W >= style.Width("DD")+1:
				c.Text(digits, cell.Center(), style)
			case cell.W >= style.Width("D")+1 && cell.H >= 28:
				c.Text(digits[:1], cell.Center().Add(0, -6.5), style)
				c.Text(digits[1:], cell.Center().Add(0, 6.5), style)
			}
		}
	}
	field(p.Hash, b.Hash, legend[0].Color)
	field(p.Server, b.Server, legend[1].Color)
	for range p.Padding {
		cell := next()
		c.Panel(cell, corner, t.Well, t.Grey)
		c.Line(1, t.Grey, shape.Pt(cell.X+2, cell.Bottom()-2), shape.Pt(cell.Right()-2, cell.Y+2))
	}
	if p.DirectoryBits > 0 {
		width := max(p.Directory*pxPerByte-gap, 3)
		c.Fill(shape.Box(r.X, r.Y, width, r.H), min(corner, width/2), legend[3].Color)
	}
}

// CacheLineBytes is what a processor fetches from memory at a time.
const CacheLineBytes = 64

// DrawCacheLine fills r with as many points as one cache line holds, end to end.
func (b Bytes) DrawCacheLine(c *shape.Canvas, r shape.Rect) {
	legend, pxPerByte := BytesLegend(b.Theme), r.W/CacheLineBytes
	for r.W > 0.5 {
		for i, bytes := range []int{b.Point.Hash, b.Point.Server, b.Point.Padding} {
			if field := r.CutLeft(min(pxPerByte*float64(bytes), r.W)); field.W > 1 {
				c.Fill(field.Inset(0.5, 0), 2, legend[i].Color)
			}
		}
	}
}
