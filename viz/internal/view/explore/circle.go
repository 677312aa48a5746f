package explore

import (
	"math"
	"slices"
	"time"

	"ringscope/ring"
	"ringscope/viz/internal/chart"
	"ringscope/viz/internal/compute"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

const (
	circleID = "circle"
	bendTime = 1100 * time.Millisecond
)

// A circle remembers what its animations start from.
type circle struct {
	shown, previous *compute.Measurement
	changedAt       time.Duration

	bend, bendFrom float64
	unrolled       bool
	bentAt         time.Duration

	visited pointDrag // the point that the keyboard is on
}

func (v *View) circleCard(e *view.Env, r shape.Rect) {
	camera := &e.Scenario.Camera
	card := view.Card{ID: circleID, Title: "Circle", Tools: func(header *shape.Rect) {
		button := ui.Button{ID: "bend", Label: "Unroll", Tip: "The circle is the number line, bent until its ends meet"}
		if camera.Unrolled {
			button.Label = "Bend"
		}
		if e.Tool(header, button) {
			camera.Unrolled = !camera.Unrolled
		}
	}}
	if e.Shown != nil && movable(e.Shown) {
		card.Hint = []string{"drag a point to move it", "drag a point"}
	}
	e.Card(r, card, func(r shape.Rect) {
		whenPlaced(e, r, func(m *compute.Measurement) { v.drawCircle(e, r, m) })
	})
}

// animate notes a new ring or a toggled bend. The first ring arrives as a line, and bends.
func (c *circle) animate(e *view.Env, m *compute.Measurement) (arrived float64) {
	if unrolled := e.Scenario.Camera.Unrolled; c.shown == nil || unrolled != c.unrolled {
		c.unrolled, c.bendFrom, c.bentAt = unrolled, c.bend, e.Now
	}
	target := 1.0
	if c.unrolled {
		target = 0
	}
	progress := e.Progress(c.bentAt, bendTime)
	c.bend = shape.Lerp(c.bendFrom, target, progress*progress)
	if m != c.shown {
		c.previous, c.shown, c.changedAt = c.shown, m, e.Now
	}
	// A drag brings a new ring every frame, and is its own animation.
	if arrived = e.Progress(c.changedAt, ui.EaseTime); arrived == 1 || e.Dragging() {
		c.previous = nil
	}
	if c.previous == nil {
		return 1
	}
	return arrived
}

func (v *View) drawCircle(e *view.Env, r shape.Rect, m *compute.Measurement) {
	c, p := &v.circle, e.Palette()
	arrived := c.animate(e, m)
	caption := r.CutBottom(16)
	if r.W-r.H > 150 {
		r.Y, r.H = r.Y-14, r.H+14 // the header's text is clear of the circle's top
	}
	g := chart.NewRing(r, c.bend, m, p)
	if c.previous != nil {
		e.Faded(1-arrived*arrived, func() { chart.NewRing(r, c.bend, c.previous, e.PaletteFor(c.previous.Ring)).Draw(&e.Canvas) })
	}
	e.Faded(arrived, func() { g.Draw(&e.Canvas) })
	ends(e, g, c.bend)

	hole := 0.0
	if c.bend > 0.999 {
		hole = g.Track.Radius() - g.Depth
	}
	band := shape.Clamp((r.H/2-g.Depth)*0.16, 10, 34)
	v.keys.drawSamples(e, g.Strip, -g.Depth-band-4, -g.Depth-7)
	v.keys.drawKey(e, g.Strip, -g.Depth-15, -g.Depth-2)
	if hole > 0 {
		v.centerText(e, g.Track.Center(), hole-24, m)
	}
	explain(e, caption, g)

	story, _ := v.keys.story(e)
	state := e.Interact(ui.Control{ID: circleID, Role: ui.RolePicture, Label: "Circle", Value: describeRing(m) + ". " + story.String(), Rect: r})
	e.FocusRing(state, r.Inset(3, 3), ui.Corner)
	if e.KeyboardOn(state) && m.Regions != nil {
		c.visitPoints(e, g)
	}
	if !v.drag.handlePins(e, state, g.Strip, m.Regions, g.Pins) {
		pointServer(e, state, p, g.ServerAt(g.Track.Locate(e.Pointer())))
	}
}

func describeRing(m *compute.Measurement) string {
	return format.Plural(m.Ring.N, "server") + ", " + format.Plural(m.Stats.Generated, "point")
}

// ends labels the first and the last hash value, which meet when the circle closes.
func ends(e *view.Env, g chart.Ring, bend float64) {
	style := e.Theme.Small().Centered()
	if bend < 0.9 {
		e.Text("0", g.Track.At(0, -g.Depth-14), style)
		e.Text(format.PowerOfTwo(g.Axis.Bits)+" − 1", g.Track.At(1, -g.Depth-16), style)
		return
	}
	at := g.Track.At(0, 17)
	e.Fill(style.Bounds("0", at).Inset(-2, -1), 3, e.Theme.Card.Alpha(0.85))
	e.Text("0", at, style)
}

// explain says under the picture how to read it.
func explain(e *view.Env, r shape.Rect, g chart.Ring) {
	style, m := e.Theme.Small(), g.Measured
	if entries := g.Legend(); entries != nil {
		r.CutLeft(chart.Legend(&e.Canvas, r, style, entries...) + 12)
		if m.Lanes != nil {
			e.Label(style.First(r.W, "bars: how much of each stretch a server owns", "bars: part owned"), r, style.Righted())
		}
		return
	}
	way := "clockwise to the next pin"
	if m.Ring.Direction == ring.Previous {
		way = "back to the previous pin"
	}
	wordings := []string{"Each pin is one of a server's points. A key walks " + way + ".", "A key walks " + way + "."}
	if m.Stats.Collisions > 0 {
		wordings = []string{"Where pins share a slot, the lowest wins and those struck out lose.", "Struck-out pins lost their slot."}
	}
	e.Label(style.First(r.W, wordings...), r, style.Centered())
}

// centerText fills the circle's hole with the typed key's way, or else with what the ring is.
func (v *View) centerText(e *view.Env, center shape.Point, radius float64, m *compute.Measurement) {
	t := e.Theme
	type line struct {
		text  string
		style shape.Style
		need  int // lines with the highest need go first when room is short
	}
	lines := []line{
		{format.Plural(m.Ring.N, "server"), t.Title(), 0},
		{format.Plural(m.Stats.Generated, "point"), t.Note(), 1},
		{format.PowerOfTwo(m.Ring.HashBits()) + " slots", t.Note(), 2},
	}
	if s, ok := v.keys.story(e); ok {
		lines = []line{
			{s.key, t.Title(), 1}, {s.hash, t.Small(), 2}, {s.walk, t.Small(), 5},
			{s.owner, t.Title(), 0}, {s.name, t.Small(), 3}, {s.failover, t.Small(), 4},
		}
	}
	const lineH = 20
	room := int(radius * 1.6 / lineH)
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.text == "" || l.need >= max(room, 1) })
	for i, l := range lines {
		y := (float64(i) - float64(len(lines)-1)/2) * lineH
		chord := 2 * math.Sqrt(max((radius+10)*(radius+10)-y*y, 0))
		if l.style.Width(l.text) > chord {
			l.style.Size = 12
		}
		e.Label(l.text, shape.Around(center.Add(0, y), chord, lineH), l.style.Centered())
	}
}

// visitPoints lets the arrow keys go from point to point, and with Shift move one.
func (c *circle) visitPoints(e *view.Env, g chart.Ring) {
	regions, roster := g.Measured.Regions, g.Palette.Roster
	server := roster.Index(c.visited.server)
	at := slices.IndexFunc(regions, func(r ring.Region) bool { return r.Server == server && r.Index == c.visited.index })
	if !movable(g.Measured) {
		at = c.visited.index % len(regions)
	}
	at = max(at, 0)
	nudge := uint64(1) << (64 - min(g.Axis.Bits, 8))
	switch start := g.Axis.Start(regions[at].Point); {
	case e.Key("ArrowRight"):
		at = (at + 1) % len(regions)
	case e.Key("ArrowLeft"):
		at = (at + len(regions) - 1) % len(regions)
	case e.Key("Shift+ArrowRight"):
		c.visited.moveTo(e, start+nudge)
	case e.Key("Shift+ArrowLeft"):
		c.visited.moveTo(e, start-nudge)
	case e.Key("Enter"):
		e.Select(roster.At(regions[at].Server).Name)
	}
	c.visited = pointDrag{roster.At(regions[at].Server).Name, regions[at].Index}
	if !movable(g.Measured) {
		c.visited.index = at
	}
	showPoint(e, g.Strip, &regions[at], g.Pins)
}
