package explore

import (
	"math"
	"slices"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// layOutCircle returns the room of the circle in a card's body, that of the
// captions, and how wide the corners are that those have.
func layOutCircle(e *view.Env, body shape.Rect) (circle, caption shape.Rect, cornerW float64) {
	const captionH, captionW, toolsW = 34, 112, 96
	caption = body
	caption = caption.CutBottom(captionH)
	// corner is the room beside the circle that fills r, at a height.
	corner := func(r shape.Rect, y float64) float64 {
		radius, dy := min(r.W, r.H)/2-12, y-r.Center().Y
		return r.W/2 - math.Sqrt(max(radius*radius-dy*dy, 0))
	}
	circle = body
	// In a wide card the circle reaches up between the title and the tools, as far as they and the captions allow.
	if header := body.Y - e.UI.Frame().Y; header < 60 {
		for up := header - 6; up > 0 && circle == body; up -= 4 {
			tall := shape.Box(body.X, body.Y-up, body.W, body.H+up)
			if corner(tall, body.Y-8) >= toolsW && corner(tall, caption.Y+6) >= captionW {
				circle = tall
			}
		}
	}
	// A small circle has more need of the room than of its captions.
	if corner(circle, caption.Y+6) < captionW && body.H > 260 {
		circle.CutBottom(26)
	}
	return circle, caption, min(corner(circle, caption.Y+6), body.W/2-4)
}

// ends labels the first and the last hash value, which meet when the circle closes.
func ends(e *view.Env, g chart.Ring, bend float64) {
	style := e.UI.Theme.Small().Centered()
	if bend < 0.9 {
		below := -g.Depth - 15
		if e.Scenario.Key != "" || e.Scenario.Samples > 0 {
			below -= 38 // under the keys, and the name of the typed one
		}
		e.UI.Text("0", g.Track.At(0, below), style)
		e.UI.Text(format.PowerOfTwo(g.Axis.Bits)+" − 1", g.Track.At(1, below), style)
		return
	}
	at := g.Track.At(0, 17)
	e.UI.Fill(style.Bounds("0", at).Inset(-2, -1), 3, e.UI.Theme.Card.Alpha(0.85))
	e.UI.Text("0", at, style)
}

// explain says how to read the picture, in the two lower corners, each of a width.
func explain(e *view.Env, r shape.Rect, g chart.Ring, width float64) {
	style, m := e.UI.Theme.Small(), g.Measured
	left, right := [2]string{"Pins are", "the servers' points"}, [2]string{"A key walks", "to the next pin"}
	if movable(m) {
		left = [2]string{"Pins are points:", "drag one to move it"}
	}
	switch {
	case m.Lanes != nil && g.Palette.Colourful():
		left, right = [2]string{"One lane a server,", "from " + g.Palette.Tag(0) + " inward"}, [2]string{"Bars: the part", "that it owns"}
	case m.Lanes != nil:
		right = [2]string{"Grey: all servers", "Bars: part owned"}
	case m.Stats.Collisions > 0:
		right = [2]string{"Struck-out pins", "lost their slot"}
	case m.Ring.Direction() == ring.Previous:
		right = [2]string{"A key walks back", "to the last pin"}
	}
	write := func(lines [2]string, style shape.Style) {
		if max(style.Width(lines[0]), style.Width(lines[1])) <= width {
			e.UI.Label(lines[0], r.Row(0, 2, 0), style)
			e.UI.Label(lines[1], r.Row(1, 2, 0), style)
		}
	}
	if write(right, style.Righted()); g.Palette.Colourful() {
		write(left, style)
	} else {
		// The third entry, a lit server, goes on top, where the circle leaves less room.
		for i, entry := range g.Legend() {
			chart.Legend(&e.UI.Canvas, shape.Box(r.X, r.Y+float64((i+1)%3-1)*r.H/2, r.W/2, r.H/2), style, entry)
		}
	}
}

// A centerLine is a line of text in the circle's hole.
type centerLine struct {
	wordings []string
	style    shape.Style
	need     int  // lines with the highest need go first when room is short
	isKey    bool // and so has the key's mark before it
}

func (v *View) centerLines(e *view.Env, m *result.Measurement) []centerLine {
	t := e.UI.Theme
	s := v.keys.describe(e)
	if s.key == "" {
		return []centerLine{
			{need: 0, style: t.Title(), wordings: []string{format.Plural(m.Ring.N, "server")}},
			{need: 1, style: t.Note(), wordings: []string{format.Plural(m.Stats.Generated, "point"), format.Short(float64(m.Stats.Generated)) + " points"}},
			{need: 2, style: t.Note(), wordings: []string{format.PowerOfTwo(m.Ring.HashBits()) + " slots"}},
		}
	}
	firstFailover, _, _ := strings.Cut(s.failover, ",")
	return []centerLine{
		{need: 1, style: t.Title(), wordings: []string{s.key}, isKey: true},
		{need: 2, style: t.Small(), wordings: []string{s.hash}},
		{need: 5, style: t.Small(), wordings: []string{s.walk}},
		{need: 0, style: t.Title(), wordings: []string{s.owner}},
		{need: 3, style: t.Small(), wordings: s.names},
		{need: 4, style: t.Small(), wordings: []string{s.failover, firstFailover}},
	}
}

// centerText fills the circle's hole with the typed key's way, or else with what the ring is.
func (v *View) centerText(e *view.Env, center shape.Point, radius float64, m *result.Measurement) {
	const markW = 16
	scale := shape.Clamp(math.Floor(radius/30)/4, 1, 1.75) // a circle that fills a slide is read from afar
	lineH := 20 * scale
	room := max(int(radius*1.6/lineH), 1)
	lines := slices.DeleteFunc(v.centerLines(e, m), func(l centerLine) bool {
		return l.need >= room || !l.isKey && l.style.Sized(12).First(2*radius+10, l.wordings...) == ""
	})
	for i, l := range lines {
		l.style.Size = math.Round(l.style.Size * scale)
		y := (float64(i) - float64(len(lines)-1)/2) * lineH
		chord := shape.Around(center.Add(0, y), 2*math.Sqrt(max((radius+10)*(radius+10)-y*y, 0)), lineH)
		if l.isKey {
			chord.CutLeft(markW)
		}
		l.style = l.style.Shrunk(l.wordings[0], chord.W)
		text := l.style.First(chord.W, l.wordings...)
		if l.isKey && (text != "" || chord.W >= 120) {
			text = l.wordings[0] // a long key is shortened, if enough would be left
		}
		if drawn := e.UI.Label(text, chord, l.style.Centered()); l.isKey && text != "" {
			chart.KeyMark(&e.UI.Canvas, e.UI.Theme, shape.Pt(drawn.X-markW+6, drawn.Center().Y))
		}
	}
}
