package chart

import (
	"math"

	"ringscope/viz/internal/format"
	"ringscope/viz/internal/review"
	"ringscope/viz/internal/scenario"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/theme"
)

// LoadBars draws named servers' loads, each split into a base and what comes on top of it.
type LoadBars struct {
	Theme *theme.Theme
	Rows  []LoadBar
	// Base and Extra name the two parts of a bar, and Note the last column.
	Base, Extra, Note string
	// Lit is the name of the server that is hovered or selected.
	Lit string
}

// A LoadBar is one server of LoadBars. Its Load may be under its Base.
type LoadBar struct {
	Name       string
	Base, Load float64
	Note       string
}

// HeirBars returns the chart of who inherits in an outage.
func HeirBars(t *theme.Theme, o review.Outage, roster *scenario.Roster) LoadBars {
	bars := LoadBars{Theme: t, Base: "its own keys", Extra: "inherited", Note: "inherits"}
	for _, heir := range o.Heirs {
		bars.Rows = append(bars.Rows, LoadBar{
			roster.At(heir.Server).Name, heir.Load * heir.Had / (heir.Had + heir.Gained), heir.Load, "+" + format.Percent(heir.Gained),
		})
	}
	return bars
}

// TrafficBars returns the chart of the busiest servers under real traffic.
func TrafficBars(t *theme.Theme, traffic *review.Traffic, roster *scenario.Roster) LoadBars {
	bars := LoadBars{Theme: t, Base: "from the ring", Extra: "from hot keys", Note: "ring alone"}
	for _, server := range traffic.Busiest {
		bars.Rows = append(bars.Rows, LoadBar{roster.At(server.Server).Name, server.RingLoad, server.Load, format.Times(server.RingLoad)})
	}
	return bars
}

const (
	loadBarsHeadH, loadBarsAxisH = 22, 18
	loadBarMinH, loadBarMaxH     = 20, 32
)

// Height returns the room that shows every row in comfort.
func (l LoadBars) Height() float64 { return loadBarsHeadH + float64(len(l.Rows))*24 + loadBarsAxisH }

// Draw draws as many rows as fit in r, and returns a function that names the server at a point, or gives "".
func (l LoadBars) Draw(c *shape.Canvas, r shape.Rect) (nameAt func(shape.Point) string) {
	t, text := l.Theme, l.Theme.Body().Sized(13)
	head := r.CutTop(loadBarsHeadH)
	r.CutBottom(loadBarsAxisH)
	rows := l.Rows[:max(min(len(l.Rows), int(r.H/loadBarMinH)), 0)]
	if len(rows) == 0 {
		return func(shape.Point) string { return "" }
	}
	pitch := math.Floor(min(r.H/float64(len(rows)), loadBarMaxH))
	r.H = pitch * float64(len(rows))

	scale, nameW, noteW := Scale{Max: 1.25}, 0.0, t.Small().Width(l.Note)
	for _, row := range rows {
		scale.Max, nameW, noteW = max(scale.Max, row.Load, row.Base), max(nameW, text.Width(row.Name)), max(noteW, t.Small().Width(row.Note))
	}
	bars := r
	names := bars.CutLeft(min(nameW+1, r.W*0.36))
	bars.CutLeft(10)
	notes, loads := bars.CutRight(noteW+10), bars.CutRight(54)
	x := func(load float64) float64 { return bars.X + bars.W*scale.Fraction(load) }

	l.legend(c, head)
	c.Text("load", shape.Pt(loads.Right(), head.Y+8), t.Small().Righted())
	c.Text(l.Note, shape.Pt(notes.Right(), head.Y+8), t.Small().Righted())
	for i, row := range rows {
		line := shape.Box(r.X, r.Y+float64(i)*pitch, r.W, pitch)
		if row.Name == l.Lit {
			c.Fill(line.Inset(-4, 0), 4, t.Tint(t.Accent))
		}
		bar := line.Inset(0, math.Round(pitch*0.2))
		if row.Load > row.Base {
			c.Fill(shape.Box(bars.X, bar.Y, x(row.Load)-bars.X, bar.H), 3, t.Accent)
		} else {
			c.Outline(shape.Box(bars.X, bar.Y, x(row.Base)-bars.X, bar.H), 3, 1, t.Grey)
		}
		base := shape.Box(bars.X, bar.Y, x(min(row.Base, row.Load))-bars.X, bar.H)
		c.Fill(base, 3, t.Grey)
		c.Fill(base.CutRight(min(base.W/2, 3)), 0, t.Grey) // squares the joint
		c.Label(row.Name, shape.Box(names.X, line.Y, names.W, pitch), text)
		c.Text(format.Times(row.Load), shape.Pt(loads.Right(), line.Center().Y), text.Strong().Righted())
		c.Text(row.Note, shape.Pt(notes.Right(), line.Center().Y), t.Small().Righted())
	}
	c.Dashed(1.2, t.Ink, shape.Pt(x(1), r.Y), shape.Pt(x(1), r.Bottom()+2))
	if fair := c.Text("fair share", shape.Pt(x(1), r.Bottom()+11), t.Small().Centered()); fair.X > bars.X+20 {
		c.Text("0×", shape.Pt(bars.X, r.Bottom()+11), t.Small())
	}
	return func(at shape.Point) string {
		if !r.Contains(at) {
			return ""
		}
		return rows[min(int((at.Y-r.Y)/pitch), len(rows)-1)].Name
	}
}

func (l LoadBars) legend(c *shape.Canvas, head shape.Rect) {
	at := shape.Pt(head.X+5, head.Y+8)
	for i, label := range []string{l.Base, l.Extra} {
		c.Fill(shape.Around(at, 10, 10), 2, []shape.Color{l.Theme.Grey, l.Theme.Accent}[i])
		at.X = c.Text(label, at.Add(9, 0), l.Theme.Small()).Right() + 14
	}
}
