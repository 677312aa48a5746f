package migrate

import (
	"fmt"
	"math"
	"time"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

const (
	// playSeconds is how long a whole simulation takes to play.
	playSeconds = 25
	// longestFrame keeps time spent in another view, or in a hidden tab, from counting.
	longestFrame = 250 * time.Millisecond
)

func currentPlan(e *view.Env) rollout.Plan { return e.Scenario.Migrate.Plan() }

// currentTime returns the playback time, limited to the plan's end. A link or a shortened plan can put it later.
func currentTime(e *view.Env) float64 {
	at := e.Scenario.Camera.Moment
	if at <= rollout.MinSeconds-1 {
		return at // every plan is this long, so there is no need to build this one
	}
	return min(at, float64(currentPlan(e).Seconds()-1))
}

func currentSecond(e *view.Env) int { return int(currentTime(e)) }

func dialsNow(e *view.Env) rollout.Routing { return currentPlan(e).RoutingAt(currentSecond(e)) }

// A player moves the scenario's moment with the clock.
type player struct {
	playing bool
	last    time.Duration
}

func (p *player) advance(e *view.Env) {
	if !p.playing {
		return
	}
	end := float64(currentPlan(e).Seconds() - 1)
	at := currentTime(e) + min(e.UI.Now-p.last, longestFrame).Seconds()*end/playSeconds
	e.Scenario.Camera.Moment = min(math.Round(at*100)/100, end)
	p.playing, p.last = at < end, e.UI.Now
	e.UI.Redraw()
}

func (p *player) toggle(e *view.Env) {
	p.playing, p.last = !p.playing, e.UI.Now
	if p.playing && currentSecond(e) == currentPlan(e).Seconds()-1 {
		e.Scenario.Camera.Moment = 0
	}
	e.UI.Redraw()
}

// seek pauses at a second.
func (p *player) seek(e *view.Env, to int) {
	p.playing = false
	e.Scenario.Camera.Moment = float64(min(max(to, 0), currentPlan(e).Seconds()-1))
	e.UI.Redraw()
}

func (p *player) stepForward(e *view.Env) { p.seek(e, currentPlan(e).NextChange(currentSecond(e))) }
func (p *player) stepBack(e *view.Env)    { p.seek(e, currentPlan(e).LastChange(currentSecond(e))) }

var secondsByKey = map[string]int{
	"ArrowRight": 1, "ArrowLeft": -1, "Shift+ArrowRight": 10, "Shift+ArrowLeft": -10,
	"Home": -2 * rollout.MaxSeconds, "End": 2 * rollout.MaxSeconds,
}

// seekControl makes a control set the playback time, by keys or by the pointer. along spans the given seconds.
func (p *player) seekControl(e *view.Env, control ui.Control, along shape.Rect, seconds int) {
	state := e.UI.Interact(control)
	// A finger that moves up or down on a chart is scrolling.
	sideways := e.UI.Dragged() && math.Abs(e.UI.Moved().X) > math.Abs(e.UI.Moved().Y)
	if state.Held && (control.Drags || !e.UI.Touch || sideways || state.Clicked) {
		p.seek(e, int(math.Round((e.UI.Pointer().X-along.X)/along.W*float64(seconds))))
	}
	if state.Hovered {
		e.UI.Cursor = ui.CursorHand
	}
	e.UI.FocusRing(state, control.Rect, 4)
	if !state.Focused {
		return
	}
	for chord, by := range secondsByKey {
		if e.UI.Key(chord) {
			p.seek(e, currentSecond(e)+by)
		}
	}
}

func rolledBack(e *view.Env) bool {
	back := e.Scenario.Migrate.Rollback
	return back > 0 && currentSecond(e) >= back
}

// whyNoRollback says why there is nothing to roll back now, or "".
func whyNoRollback(e *view.Env) string {
	switch {
	case rolledBack(e):
	case currentPlan(e).StageAt(currentSecond(e)) < 0:
		return "Nothing is on v2 yet: play or step first"
	case currentSecond(e) > rollout.MaxSeconds:
		return fmt.Sprintf("A rollback must come by %d s", rollout.MaxSeconds)
	}
	return ""
}

func toggleRollback(e *view.Env) {
	switch why := whyNoRollback(e); {
	case why != "":
		e.Shell.Say(why)
	case rolledBack(e):
		e.Scenario.Migrate.Rollback = 0
	default:
		// At least a second after the stage begins, so that the stage takes effect.
		at := max(currentSecond(e), currentPlan(e).StageStart(currentPlan(e).StageAt(currentSecond(e)))+1)
		e.Scenario.Migrate.Rollback = min(at, rollout.MaxSeconds)
		e.Scenario.Camera.Moment = max(currentTime(e), float64(at))
	}
}

func stepIcon(direction float64) ui.Icon {
	return func(c *shape.Canvas, at shape.Point, color shape.Color) {
		tip := at.Add(3*direction, 0)
		c.Band(color, at.Add(-5*direction, -5), at.Add(-5*direction, 5), tip, tip)
		c.Fill(shape.Around(at.Add(4*direction, 0), 2, 10), 0, color)
	}
}

// playbackBar cuts the buttons and the timeline from the top of r.
func (v *View) playbackBar(e *view.Env, r *shape.Rect) {
	const padding = 8
	rowH, stacked := e.UI.RowHeight(), r.W < 640
	height := rowH + 2*padding
	if stacked {
		height += rowH + 4
	}
	bar := e.Layout.CutRow(r, height)
	e.UI.Panel(bar, view.CardCorner, e.UI.Theme.Card, e.UI.Theme.Rule)
	inner := bar.Inset(padding, padding)

	play := ui.Button{ID: "play", Label: "Play", Primary: true}
	if v.player.playing {
		play.Label = "Pause"
	}
	back := ui.Button{ID: "rollback", Label: "Roll back", Disabled: whyNoRollback(e)}
	if rolledBack(e) {
		back.Label, back.On = "Cancel rollback", true
	}
	backW := e.UI.ButtonWidth("Cancel rollback")
	var buttons shape.Rect
	if stacked {
		buttons = inner.CutTop(rowH)
		inner.CutTop(4)
	} else {
		buttons = inner.CutLeft(76 + 2*rowH + backW + 18)
		inner.CutLeft(12)
	}
	cut := func(width float64) shape.Rect {
		box := buttons.CutRight(width)
		buttons.CutRight(6)
		return box
	}
	backBox, onBox, beforeBox := cut(backW), cut(rowH), cut(rowH)
	if e.UI.Button(buttons, play) {
		v.player.toggle(e)
	}
	if e.UI.Button(beforeBox, ui.Button{ID: "step-back", Label: "Stage before", Icon: stepIcon(-1)}) {
		v.player.stepBack(e)
	}
	if e.UI.Button(onBox, ui.Button{ID: "step", Label: "Next stage", Icon: stepIcon(1)}) {
		v.player.stepForward(e)
	}
	if e.UI.Button(backBox, back) {
		toggleRollback(e)
	}
	v.timeline(e, inner.Inset(4, 0))
}

// timeline draws the share of all traffic on v2 through the plan, as a slider for the moment.
func (v *View) timeline(e *view.Env, r shape.Rect) {
	t, p, sites := e.UI.Theme, currentPlan(e), e.Scenario.Migrate.Workload.Sites
	clock, status := chart.TickSeconds(currentTime(e)), statusAt(p, currentSecond(e), sites)
	text := r.CutRight(98)
	r.CutRight(8)
	text = shape.Around(text.Center(), text.W, 32)
	e.UI.Label(clock, text.CutTop(16), t.Body().Strong().RightAligned())
	e.UI.Label(status, text, t.Small().RightAligned())
	control := ui.Control{ID: "moment", Role: ui.RoleSlider, Label: "Moment", Value: clock + ", " + status, Rect: r, Drags: true}
	v.player.seekControl(e, control, r, p.Seconds())

	track := shape.Around(r.Center(), r.W, 26)
	x := func(second float64) float64 { return track.X + track.W*second/float64(p.Seconds()) }
	now, color := x(currentTime(e)), chart.PlanColor(t, e.Scenario.Migrate.Strategy)
	e.UI.Fill(track, 4, t.Well)
	for from, to := 0, p.NextChange(0); to > from; from, to = to, p.NextChange(to) {
		if coverage := p.RoutingAt(from).Coverage(sites); coverage > 0 {
			height := 2 + (track.H-2)*coverage
			block := shape.Box(x(float64(from)), track.Bottom()-height, max(x(float64(to))-x(float64(from))-1, 1), height)
			e.UI.Fill(block, 0, t.Card.Mix(color, 0.28))
			if block.W = min(block.W, now-block.X); block.W > 0 {
				e.UI.Fill(block, 0, color)
			}
		}
	}
	if caption := "traffic on v2"; track.W > 260 && p.RoutingAt(p.Seconds()/4).Coverage(sites) < 0.25 {
		e.UI.Text(caption, shape.Pt(track.X+12, track.Y+9), t.Small())
	}
	e.UI.Fill(shape.Around(shape.Pt(now, track.Center().Y), 7, track.H+8), 3.5, t.Card)
	e.UI.Fill(shape.Around(shape.Pt(now, track.Center().Y), 3, track.H+6), 1.5, t.Ink)
}

func statusAt(p rollout.Plan, second, sites int) string {
	if phase := p.PhaseAt(second, sites); phase != rollout.Rolling {
		return phase.String()
	}
	return fmt.Sprintf("stage %d of %d", p.StageAt(second)+1, p.Len())
}
