// Package migrate is the view of a change from ring v1 to v2: which keys move,
// and what each way of rolling it out costs the origin.
package migrate

import (
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// View is the Migrate view.
type View struct {
	results
	page      page
	editor    ringEditor
	player    player
	animation animation
	line      line
	footnote  footnote
	// originScale is the origin chart's last scale, which is kept during a drag.
	originScale chart.Scale
	// serverRow and flowRow are the keyboard's rows in the two lists.
	serverRow, flowRow int
}

// New returns the view.
func New() *View { return &View{} }

// Scene lays out the figures, the playback bar and the cards. What is needed to
// watch a rollout fills r; the details follow below it.
func (v *View) Scene(e *view.Env, r shape.Rect) float64 {
	v.player.advance(e)
	v.want(e)
	v.animation.update(e)

	top := r.Y
	e.Cards.Tiles(&r, v.tiles(e)...)
	v.playbackBar(e, &r)
	if !e.Layout.Narrow || r.H > 320 {
		e.Cards.SetStage(r)
	}
	rest := r
	next := func(h float64) shape.Rect { return e.Layout.CutRow(&rest, h) }
	if e.Layout.OneColumn(r) || r.W < 640 {
		v.stackCards(e, r, next)
	} else {
		v.gridCards(e, r, next)
	}
	col := ui.ColumnIn(rest)
	if sim := v.simulated(); sim != nil && !e.Cards.Enlarged() {
		v.footnote.draw(e, col, &sim.Chosen.Outcome)
	}
	return col.Y - top
}

func (v *View) stackCards(e *view.Env, room shape.Rect, next func(h float64) shape.Rect) {
	v.circleCard(e, next(e.Layout.CircleHeight(room)))
	v.originCard(e, next(380))
	v.sitesCard(e, next(sitesHeight(e, room.W)))
	v.lineCard(e, next(220))
	v.traceCard(e, next(traceHeight(e, room.W)))
	v.gainsCard(e, next(320))
	v.flowsCard(e, next(320))
	for _, card := range seriesCards {
		v.seriesCard(e, next(220), card)
	}
}

func (v *View) gridCards(e *view.Env, room shape.Rect, next func(h float64) shape.Rect) {
	const leastOrigin = 280
	gap, lineH := e.Layout.Gap(), shape.Clamp(room.H*0.25, 164, 240)
	circleW := room.W * 0.45
	var main, sites shape.Rect
	if e.Layout.Short {
		main, sites = next(max(room.H, leastOrigin)), next(sitesHeight(e, room.W))
	} else {
		sitesH := sitesHeight(e, room.W-circleW-gap)
		main = next(max(min(room.H-lineH-gap, circleW+60), leastOrigin+gap+sitesH))
		sites = shape.Box(main.X+circleW+gap, main.Bottom()-sitesH, main.W-circleW-gap, sitesH)
	}
	v.circleCard(e, main.CutLeft(circleW))
	main.CutLeft(gap)
	main.H = min(main.H, sites.Y-gap-main.Y)
	v.originCard(e, main)
	v.sitesCard(e, sites)

	v.lineCard(e, next(lineH))
	v.traceCard(e, next(traceHeight(e, room.W)))
	gains := next(320)
	flows := gains.Column(1, 2, gap)
	if room.W < 860 {
		flows = next(320)
	} else {
		gains = gains.Column(0, 2, gap)
	}
	v.gainsCard(e, gains)
	v.flowsCard(e, flows)
	row := next(230)
	for i, card := range seriesCards {
		v.seriesCard(e, row.Column(i, len(seriesCards), gap), card)
	}
}

// cardVisible reports whether the card being drawn is on screen, or could be exported
// from an open dialog. Other cards only need to register their controls.
func cardVisible(e *view.Env) bool { return !e.UI.Visible().Empty() || !e.UI.Reachable(ui.Control{}) }

// Shortcuts lists the view's keys.
func (v *View) Shortcuts(e *view.Env) []view.Shortcut {
	return []view.Shortcut{
		{Chords: []string{" "}, Label: "Play or pause", Do: func() { v.player.toggle(e) }},
		{Chords: []string{"."}, Label: "Step to the next stage", Do: func() { v.player.stepForward(e) }},
		{Chords: []string{","}, Label: "Step to the stage before", Do: func() { v.player.stepBack(e) }},
		{Chords: []string{"r"}, Label: "Roll back now, or cancel that", Do: func() { toggleRollback(e) }},
		{Chords: []string{"w"}, Label: "Chart the worst data center, or all", Do: func() { e.Scenario.Migrate.WorstSite = !e.Scenario.Migrate.WorstSite }},
		{Chords: []string{"n"}, Label: "Follow the next key that moves", Do: func() { v.followNext(e) }},
		{Chords: []string{"/"}, Label: "Type a key to follow", Do: func() { e.UI.Focus("follow") }},
		{Chords: []string{"c"}, Label: "Enlarge the circle", Do: func() { e.Cards.ToggleEnlarged(circleID) }},
		{Chords: []string{"l"}, Label: "Enlarge the number line", Do: func() { e.Cards.ToggleEnlarged(lineID) }},
		{Chords: []string{"o"}, Label: "Enlarge the origin chart", Do: func() { e.Cards.ToggleEnlarged(originID) }},
		{Chords: []string{"← →"}, Label: "On a chart: a second; Shift ten"},
	}
}
