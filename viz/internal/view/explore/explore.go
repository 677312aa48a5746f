// Package explore is the view of one ring: the circle, the number line and its figures.
package explore

import (
	"fmt"

	"ringscope/ring"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// View is the Explore view.
type View struct {
	circle  circle
	line    line
	loads   loads
	keys    keys
	list    serverList
	drag    pointRef
	welcome welcome
}

// New returns the view.
func New() *View { return &View{loads: loads{column: result.ByLoad, descending: true}} }

// allCardsH is the minimum height in which all four cards can be read.
const allCardsH = 400

// Scene lays out the presets, the figures and the four cards.
func (v *View) Scene(e *view.Env, r shape.Rect) float64 {
	v.keys.requestJobs(e)
	gap, top := e.Layout.Gap(), r.Y
	if !e.Scenario.Camera.Bare && !e.Layout.Short {
		v.welcome.draw(e, &r)
		presets(e, r.CutTop(e.UI.SmallRowHeight()))
		r.CutTop(gap)
	}
	e.Cards.Tiles(&r, figures(e)...)
	if !e.Layout.Narrow && !e.Scenario.Camera.Bare {
		e.Cards.SetStage(r)
	}

	var circle, line, loads, sizes shape.Rect
	col := ui.ColumnIn(r)
	next := func(h float64) shape.Rect { return shape.Box(r.X, col.Next(h+gap).Y, r.W, h) }
	switch {
	case e.Layout.OneColumn(r):
		circle, line, loads, sizes = next(e.Layout.CircleHeight(r)), next(300), next(280), next(220)
	case e.Layout.Short || r.H < allCardsH:
		// Leave the number line's header visible, so that the user knows to scroll.
		loads = next(max(r.H-gap-36, 250))
		circle = loads.CutLeft(r.W * 0.52)
		loads.CutLeft(gap)
		line, sizes = next(210), next(190)
	default:
		rest := next(r.H)
		line = rest.CutBottom(shape.Clamp(r.H*0.3, 164, 280))
		rest.CutBottom(gap)
		circle = rest.CutLeft(shape.Clamp(rest.H*1.25, rest.W*0.42, rest.W*0.52))
		rest.CutLeft(gap)
		sizes = rest.CutBottom(max(rest.H*0.42, 124))
		rest.CutBottom(gap)
		loads = rest
	}
	v.circleCard(e, circle)
	v.loadsCard(e, loads)
	sizesCard(e, sizes)
	v.lineCard(e, line)
	if !e.UI.Gesture() {
		v.drag = pointRef{}
	}
	return col.Y - gap - top
}

// whenMeasured draws a card's picture of the ring, dimmed while a newer one is
// computed, or says why there is none.
func whenMeasured(e *view.Env, r shape.Rect, draw func(m *result.Measurement)) {
	latest := e.Measured.Result
	switch {
	case e.Measured.Err != nil:
		e.Cards.Notice(r, "The ring could not be computed: "+e.Measured.Err.Error())
	case latest != nil && latest.TooLarge():
		e.Cards.Notice(r, fmt.Sprintf("%s points are past the limit of %s, so the figures above are theory alone.",
			format.Count(latest.Prediction.Generated), format.Count(ring.MaxPoints)))
	case e.Shown == nil:
		e.Cards.Notice(r, "Computing…")
	default:
		e.Cards.Dimmed(e.Stale(), func() { draw(e.Shown) })
	}
}

// whenHasPoints is whenMeasured for a picture of regions, which a system without points lacks.
func whenHasPoints(e *view.Env, r shape.Rect, draw func(m *result.Measurement)) {
	whenMeasured(e, r, func(m *result.Measurement) {
		if info := m.Ring.Info(); !info.HasPoints {
			e.Cards.Notice(r, format.Sentence(info.Name)+" has no points and no regions: "+info.OwnerRule+".")
		} else {
			draw(m)
		}
	})
}

// Shortcuts lists the view's keys.
func (v *View) Shortcuts(e *view.Env) []view.Shortcut {
	camera := &e.Scenario.Camera
	return []view.Shortcut{
		{Chords: []string{"r"}, Label: "Re-roll the points", Do: func() { reroll(e) }},
		{Chords: []string{"a"}, Label: "Add a server", Do: func() { e.SetRing(e.Scenario.Ring.WithNewServer()) }},
		{Chords: []string{"]"}, Label: "Select the next server; [ the one before", Do: func() { v.list.step(e, 1) }},
		{Chords: []string{"["}, Do: func() { v.list.step(e, -1) }},
		{Chords: []string{"x"}, Label: "Take the selected server down, or up", Do: func() { withSelected(e, toggleDown) }},
		{Chords: []string{"Delete"}, Label: "Remove the selected server", Do: func() { withSelected(e, remove) }},
		{Chords: []string{"/"}, Label: "Type a key", Do: func() { e.UI.Focus("key") }},
		{Chords: []string{"s"}, Label: "Scatter sample keys", Do: func() { toggleSamples(e) }},
		{Chords: []string{"+", "="}, Label: "Zoom the number line in; − out", Do: func() { v.line.zoomBy(e, 0.5) }},
		{Chords: []string{"-"}, Do: func() { v.line.zoomBy(e, 2) }},
		{Chords: []string{"0"}, Label: "Show the whole number line", Do: func() { camera.From, camera.Span = 0, 1 }},
		{Chords: []string{"g"}, Label: "Move the number line to the key", Do: func() { v.line.centerOnKey(e, &v.keys) }},
		{Chords: []string{"b"}, Label: "Unroll the circle, or bend the line", Do: func() { camera.Unrolled = !camera.Unrolled }},
		{Chords: []string{"c"}, Label: "Enlarge the circle", Do: func() { e.Cards.ToggleEnlarged(circleID) }},
		{Chords: []string{"l"}, Label: "Enlarge the number line", Do: func() { e.Cards.ToggleEnlarged(lineID) }},
		{Chords: []string{"t"}, Label: "Servers as a table or as bars", Do: func() { camera.Table = !camera.Table }},
		{Chords: []string{"← →"}, Label: "On the circle: visit points; Shift moves one"},
		{Chords: []string{"← →"}, Label: "On the number line: pan; ↑ ↓ zoom"},
	}
}
