package chart

import (
	"math"
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/result"
)

// A Handovers picture shows why keys move: a stretch of v1 above the same stretch of v2,
// each with its points, and between them the ranges that change owner.
type Handovers struct {
	// Pair must have Regions on both Sides.
	Pair    *result.RingPair
	Axis    Axis
	Palette Palette

	track       Track
	band, depth float64
	// gaining holds the colors of the servers that gain keys in a large fleet.
	gaining map[int]shape.Color
}

// Draw draws the picture in r, and returns the part of r that the stretch fills.
func (h *Handovers) Draw(c *shape.Canvas, r shape.Rect) shape.Rect {
	t := h.Palette.Theme
	names := r.CutLeft(26)
	r.CutRight(6)
	if h.Axis.Span < 1 && r.H >= 130 {
		h.drawOverview(c, r.CutTop(24))
	}
	area, pinRoom := r, shape.Clamp(math.Round(r.H*0.14), 12, 26)
	r = r.Inset(0, pinRoom)
	h.track, h.band, h.depth = Line(r), shape.Clamp(math.Round(r.H*0.22), 15, 44), r.H
	h.colorGaining()
	h.drawMiddle(c)
	for v, side := range h.Pair.Sides {
		top := -float64(v) * (h.depth - h.band)
		c.Text([]string{"v1", "v2"}[v], shape.Pt(names.X, r.Y-top+h.band/2), t.Body().Strong())
		h.drawSide(c, side, top, v == 0)
	}
	h.drawPins(c, pinRoom)
	return area
}

// drawOverview marks the stretch on a bar that stands for the whole ring.
func (h *Handovers) drawOverview(c *shape.Canvas, r shape.Rect) {
	t, bar := h.Palette.Theme, r.CutTop(7)
	width := max(bar.W*h.Axis.Span, 3)
	mark := shape.Box(min(bar.X+bar.W*float64(h.Axis.From)/positions, bar.Right()-width), bar.Y-2, width, bar.H+4)
	c.Band(t.Accent.Alpha(0.09), shape.Pt(mark.X, r.Y), shape.Pt(r.X, r.Bottom()), shape.Pt(mark.Right(), r.Y), shape.Pt(r.Right(), r.Bottom()))
	c.Fill(bar, 3.5, t.PaleGrey)
	c.Fill(mark, 1, t.Accent)
}

// colorGaining deals colors out in order, so that neighbors differ. Orange is left for the keys that move.
func (h *Handovers) colorGaining() {
	order := [...]int{2, 0, 3, 6, 4, 7}
	h.gaining = map[int]shape.Color{}
	for _, handover := range h.Pair.Handovers {
		if _, dealt := h.gaining[handover.Owner[1]]; !dealt {
			h.gaining[handover.Owner[1]] = h.Palette.Theme.Servers[order[len(h.gaining)%len(order)]]
		}
	}
}

// color returns a server's color. A large fleet is grey, except for the servers that gain keys here.
func (h *Handovers) color(server int) (color shape.Color, marked bool) {
	p := h.Palette
	color, takes := h.gaining[server]
	switch {
	case server < 0:
		return p.Theme.Well, false
	case p.Colorful():
		return p.Color(server), true
	case server == p.Lit:
		return p.Theme.Accent, true
	case takes && p.Lit < 0:
		return color, true
	}
	return h.grey(server), false
}

func (h *Handovers) grey(server int) shape.Color {
	return h.Palette.Theme.PaleGrey.Mix(h.Palette.Theme.Grey, float64(server*7%4)/6)
}

// handedOver reports whether the key at a position changes server.
func (h *Handovers) handedOver(position uint64) bool {
	return slices.ContainsFunc(h.Pair.Changes, func(s result.Stretch) bool { return position-s.First <= s.Last-s.First })
}

func (h *Handovers) drawSide(c *shape.Canvas, side result.Side, top float64, old bool) {
	axis, style := Axis{h.Axis.From, h.Axis.Span, side.Bits}, h.Palette.Theme.Small().Strong().Centered()
	for _, region := range side.Regions {
		axis.Pieces(region.First, region.Last, func(t0, t1 float64) {
			color, marked := h.color(region.Owner)
			if old && marked && !h.Palette.Colorful() && h.Palette.Lit < 0 && h.handedOver(axis.Start(region.Point)) {
				color = h.grey(region.Owner) // it gains keys elsewhere, but loses these
			}
			gap := min((t1-t0)/6, 0.5/h.track.Length)
			h.track.Fill(c, t0+gap, t1-gap, top-h.band, top, color)
			if room := (t1 - t0) * h.track.Length; room >= 14 {
				c.Text(style.First(room-4, h.Palette.Tag(region.Owner)), h.track.At((t0+t1)/2, top-h.band/2), style.In(theme.On(color)))
			}
		})
	}
}

// drawMiddle draws an arrow down each range that changes owner, in the color of the old one, and labels the ranges that do not.
func (h *Handovers) drawMiddle(c *shape.Canvas) {
	t, low, high := h.Palette.Theme, h.band-h.depth, -h.band
	middle, reach := (low+high)/2, min((high-low)/2-4, 24)
	label := func(t0, t1 float64, style shape.Style, wordings ...string) bool {
		text := style.First((t1-t0)*h.track.Length-4, wordings...)
		if text == "" || high-low < 16 {
			return false
		}
		c.Text(text, h.track.At((t0+t1)/2, middle), style.Centered())
		return true
	}
	for _, handover := range h.Pair.Handovers {
		color := t.Servers[5]
		if h.Palette.Colorful() && handover.Owner[0] >= 0 {
			color = h.Palette.Color(handover.Owner[0])
		}
		h.Axis.Pieces(handover.First, handover.Last, func(t0, t1 float64) {
			h.track.Fill(c, t0, min(max(t1-1/h.track.Length, t0+1/h.track.Length), 1), low, high, t.Card.Mix(color, 0.24))
			route := h.Palette.Tag(handover.Owner[0]) + " → " + h.Palette.Tag(handover.Owner[1])
			if !label(t0, t1, t.Small().Strong().In(t.Ink), "keys move "+route, route) && (t1-t0)*h.track.Length >= 9 && reach > 3 {
				Arrow(c, h.track.At((t0+t1)/2, middle+reach), h.track.At((t0+t1)/2, middle-reach), t.Legible(color))
			}
		})
	}
	for i, change := range h.Pair.Changes {
		if next := h.Pair.Changes[(i+1)%len(h.Pair.Changes)]; change.Last+1 != next.First {
			h.Axis.Pieces(change.Last+1, next.First-1, func(t0, t1 float64) { label(t0, t1, t.Small(), "keys stay", "stay") })
		}
	}
	if len(h.Pair.Changes) == 0 {
		label(0, 1, t.Small(), "keys stay")
	}
}

// drawPins draws v1's points above it and v2's below it.
func (h *Handovers) drawPins(c *shape.Canvas, room float64) {
	t, inView := h.Palette.Theme, 0.0
	for _, point := range h.Pair.Points {
		if h.Axis.Place(point.Position) <= 1 {
			inView++
		}
	}
	usual := shape.Clamp(h.track.Length/max(inView, 1)/4, 2, min(room/4, 5))
	for _, point := range h.Pair.Points {
		at := h.Axis.Place(point.Position)
		if at > 1 {
			continue
		}
		color, marked := h.color(point.Server)
		if !marked || point.Membership == result.Dropped && !h.Palette.Colorful() {
			color = t.Grey
		}
		radius := usual
		if point.Membership != result.Kept {
			radius = max(radius, min(room/4, 4)) // these are what the picture is about
		}
		stem := room - radius - 3
		if point.Membership != result.Added {
			changePin{Foot: h.track.At(at, 0), Head: h.track.At(at, stem), Radius: radius, Color: color}.draw(c, t, point.Membership, 1)
		}
		if point.Membership != result.Dropped {
			changePin{Foot: h.track.At(at, -h.depth), Head: h.track.At(at, -h.depth-stem), Radius: radius, Color: color}.draw(c, t, point.Membership, 1)
		}
	}
}

// ServerAt returns the server that was drawn at a point, or -1.
func (h *Handovers) ServerAt(at shape.Point) int {
	m := Moves{Track: h.track, From: h.Axis.From, Span: h.Axis.Span, Depth: h.depth, Band: h.band}
	return m.ServerAt(h.Pair, at)
}
