package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/review"
)

// LoadBars draws named servers' loads, each split into a base and an extra part.
type LoadBars struct {
	Palette Palette
	Rows    []LoadBar
	// Base and Extra name the two parts of a bar, and Note the last column.
	Base, Extra, Note string
	// Whole is what the last column is a percentage of, if it is one.
	Whole string
	// Magnified draws each row's Part in place of its load, for when the extra parts are too small to see.
	Magnified bool
}

// A LoadBar is one server of LoadBars. Its Load may be under its Base.
type LoadBar struct {
	Server     int
	Base, Load float64
	// Part is its fraction of all the extra load.
	Part float64
	Note string
}

// TakeoverBars returns the chart of the servers that take over keys in an outage.
func TakeoverBars(p Palette, o review.Outage) LoadBars {
	bars := LoadBars{Palette: p, Base: "its own keys", Extra: "taken over", Note: "takes", Whole: "moved keys", Magnified: true}
	part := func(heir review.Heir) float64 { return heir.Gained / o.Gained }
	heirs := o.Heirs
	if len(heirs) > 0 {
		// The server that ends up busiest comes first, however few keys it takes over.
		others := slices.DeleteFunc(slices.Clone(heirs), func(heir review.Heir) bool { return heir.Server == o.Busiest })
		heirs = append([]review.Heir{o.BusiestHeir}, others...)
	}
	notes := format.PercentColumn(heirs, part)
	for i, heir := range heirs {
		bars.Rows = append(bars.Rows, LoadBar{Server: heir.Server, Base: heir.Before, Load: heir.After, Part: part(heir), Note: notes[i]})
		bars.Magnified = bars.Magnified && heir.After < 1.08*heir.Before
	}
	return bars
}

// TrafficBars returns the chart of the busiest servers under real traffic.
func TrafficBars(p Palette, traffic *review.Traffic) LoadBars {
	bars := LoadBars{Palette: p, Base: "ring", Extra: "hot keys", Note: "ring alone"}
	notes := format.TimesColumn(traffic.Busiest, func(server review.ServerTraffic) float64 { return server.RingLoad })
	for i, server := range traffic.Busiest {
		bars.Rows = append(bars.Rows, LoadBar{Server: server.Server, Base: server.RingLoad, Load: server.Load, Note: notes[i]})
	}
	return bars
}

const (
	loadBarsHeadH, loadBarsAxisH = 22, 18
	loadBarMinH, loadBarMaxH     = 20, 32
)

// Name returns the name of a row's server.
func (l LoadBars) Name(row LoadBar) string { return l.Palette.Roster.At(row.Server).Name }

// OfWhole returns the words that follow a row's Note, if it is a percentage.
func (l LoadBars) OfWhole() string {
	if l.Whole == "" {
		return ""
	}
	return " of " + l.Whole
}

// Height returns the height that fits every row with normal spacing.
func (l LoadBars) Height() float64 { return loadBarsHeadH + float64(len(l.Rows))*24 + loadBarsAxisH }

// Draw draws as many rows as fit in r, and returns a function that finds the server at a point, or -1.
func (l LoadBars) Draw(c *shape.Canvas, r shape.Rect) (serverAt func(shape.Point) int) {
	t, text := l.Palette.Theme, l.Palette.Theme.Body().Sized(13)
	head := r.CutTop(loadBarsHeadH)
	r.CutBottom(loadBarsAxisH)
	rows := l.Rows[:max(min(len(l.Rows), int(r.H/loadBarMinH)), 0)]
	if len(rows) == 0 {
		return func(shape.Point) int { return -1 }
	}
	pitch := math.Floor(min(r.H/float64(len(rows)), loadBarMaxH))
	r.H = pitch * float64(len(rows))

	noteHead := cmp.Or(strings.TrimSpace(l.OfWhole()), l.Note)
	scale, nameW, noteW := Scale{Max: 1.25}, 0.0, t.Small().Width(noteHead)
	for _, row := range rows {
		scale.Max, nameW, noteW = max(scale.Max, row.Load, row.Base), max(nameW, text.Width(l.Name(row))), max(noteW, t.Small().Width(row.Note))
	}
	if l.Magnified {
		scale.Max = max(slices.MaxFunc(rows, func(a, b LoadBar) int { return cmp.Compare(a.Part, b.Part) }).Part, 1e-9)
	}
	bars := r
	if l.Palette.Colorful() {
		bars.CutLeft(32)
	}
	names := bars.CutLeft(min(nameW+1, r.W*0.36))
	bars.CutLeft(10)
	// The figure that the bars measure stands next to them, in bold.
	var notes, loads shape.Rect
	noteStyle, loadStyle := t.Small().RightAligned(), text.Strong().RightAligned()
	if l.Magnified {
		loads, notes, noteStyle, loadStyle = bars.CutRight(50), bars.CutRight(noteW+10), loadStyle, noteStyle
	} else {
		notes, loads = bars.CutRight(noteW+10), bars.CutRight(54)
	}

	l.legend(c, shape.Box(head.X, head.Y, min(loads.X+18, notes.X)-head.X, 16))
	c.Text("load", shape.Pt(loads.Right(), head.Y+8), t.Small().RightAligned())
	c.Text(noteHead, shape.Pt(notes.Right(), head.Y+8), t.Small().RightAligned())
	loadTexts := format.TimesColumn(rows, func(row LoadBar) float64 { return row.Load })
	for i, row := range rows {
		line := shape.Box(r.X, r.Y+float64(i)*pitch, r.W, pitch)
		if row.Server == l.Palette.Lit {
			c.Fill(line.Inset(-4, 0), 4, t.Tint(t.Accent))
		}
		l.bar(c, shape.Box(bars.X, line.Y, bars.W, pitch).Inset(0, math.Round(pitch*0.2)), scale, row)
		c.Label(l.Palette.FitName(row.Server, text, names.W), shape.Box(names.X, line.Y, names.W, pitch), text)
		if l.Palette.Colorful() {
			c.Dot(shape.Pt(r.X+5, line.Center().Y), 5, l.Palette.Own(row.Server))
			c.Text(l.Palette.Tag(row.Server), shape.Pt(r.X+15, line.Center().Y), text.Strong())
		}
		c.Text(loadTexts[i], shape.Pt(loads.Right(), line.Center().Y), loadStyle)
		c.Text(row.Note, shape.Pt(notes.Right(), line.Center().Y), noteStyle)
	}
	l.axis(c, bars, scale)
	return func(at shape.Point) int {
		if !r.Contains(at) {
			return -1
		}
		return rows[min(int((at.Y-r.Y)/pitch), len(rows)-1)].Server
	}
}

func (l LoadBars) bar(c *shape.Canvas, r shape.Rect, scale Scale, row LoadBar) {
	t := l.Palette.Theme
	upTo := func(v float64) shape.Rect { return shape.Box(r.X, r.Y, r.W*scale.Fraction(v), r.H) }
	switch {
	case l.Magnified:
		c.Fill(upTo(row.Part).Inset(0, r.H/6), 3, t.Accent)
		return
	case row.Load > row.Base:
		c.Fill(upTo(row.Load), 3, t.Accent)
	default:
		c.Fill(upTo(row.Base), 3, l.shortfallColor())
	}
	base := upTo(min(row.Base, row.Load))
	c.Fill(base, 3, t.Grey)
	c.Fill(base.CutRight(min(base.W/2, 3)), 0, t.Grey) // square corners where the two parts meet
}

// shortfallColor is the color of the gap between a load and a larger base.
func (l LoadBars) shortfallColor() shape.Color {
	return l.Palette.Theme.PaleGrey.Mix(l.Palette.Theme.Card, 0.35)
}

func (l LoadBars) axis(c *shape.Canvas, bars shape.Rect, scale Scale) {
	style, y := l.Palette.Theme.Small(), bars.Bottom()+11
	if l.Magnified {
		if end := c.Text(TickPercent(scale.Max), shape.Pt(bars.Right(), y), style.RightAligned()); end.X > bars.X+style.Width("0%")+6 {
			c.Text("0%", shape.Pt(bars.X, y), style)
		}
		return
	}
	fairShareAxis(c, l.Palette.Theme, bars, bars.X+bars.W*scale.Fraction(1), y)
}

func (l LoadBars) legend(c *shape.Canvas, r shape.Rect) {
	t := l.Palette.Theme
	entries := []Entry{{t.Grey, l.Base}, {t.Accent, l.Extra}}
	if l.Magnified {
		entries = []Entry{{t.Accent, "share of " + l.Whole}}
	} else if slices.ContainsFunc(l.Rows, func(row LoadBar) bool { return row.Load < row.Base }) {
		entries = append(entries, Entry{l.shortfallColor(), "shortfall"})
	}
	Legend(c, r, t.Small(), entries...)
}
