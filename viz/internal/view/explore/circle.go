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
	drawnInPass    int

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
	if camera.Unrolled {
		card.Title = "Circle, unrolled"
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
	if c.unrolled && e.Pass() > c.drawnInPass+1 {
		c.bendFrom = 0 // a line that comes into view was never a circle
	}
	c.drawnInPass = e.Pass()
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
	caption := r
	caption = caption.CutBottom(34)
	if r.W-r.H < 70 {
		r.CutBottom(26)
	} else if header := r.Y - e.Visible().Y; header > 0 && header < 60 {
		// In a wide card the header and the caption fit in the corners that the circle leaves.
		r.Y, r.H = r.Y-header+6, r.H+header
	}
	cornerW := max(min(r.W-r.H*0.55, r.W)/2, min(r.W/2-8, 112))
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
	if m.Lanes == nil {
		band := shape.Clamp((r.H/2-g.Depth)*0.16, 10, 34)
		if e.Scenario.Samples > 0 {
			hole -= band
		}
		v.keys.drawSamples(e, g.Strip, -g.Depth-band-4, -g.Depth-7)
		v.keys.drawKey(e, g.Strip, -g.Depth-15, -g.Depth-2)
	} else {
		v.keys.drawSamples(e, g.Strip, 5, 17)
		v.keys.drawKey(e, g.Strip, 16, 0)
	}
	if hole > 0 {
		v.centerText(e, g.Track.Center(), hole-18, m)
	}
	explain(e, caption, g, cornerW)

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

// explain says how to read the picture, in the two lower corners, each of a width.
func explain(e *view.Env, r shape.Rect, g chart.Ring, width float64) {
	style, m := e.Theme.Small(), g.Measured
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
	case m.Ring.Direction == ring.Previous:
		right = [2]string{"A key walks back", "to the last pin"}
	}
	for i := range 2 {
		row := r.Row(i, 2, 0)
		corner := row.CutLeft(width)
		if g.Palette.Colourful() {
			e.Label(style.First(width, left[i]), corner, style)
		}
		e.Label(style.First(width, right[i]), row, style.Righted())
	}
	if !g.Palette.Colourful() {
		// The third entry, a lit server, goes on top, where the circle leaves less room.
		for i, entry := range g.Legend() {
			chart.Legend(&e.Canvas, shape.Box(r.X, r.Y+float64((i+1)%3-1)*r.H/2, width, r.H/2), style, entry)
		}
	}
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
