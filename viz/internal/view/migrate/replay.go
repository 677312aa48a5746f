package migrate

import (
	"time"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// slowMotion is how many times longer a replay takes in slow motion.
const slowMotion = 4

// A replay plays the change once whenever there is a new one, and again when it is asked to.
type replay struct {
	// progress is as in chart.KeyMoves.
	progress      float64
	playing, slow bool
	last          time.Duration
	// rings are those that progress is for, and pass the last in which they were drawn.
	rings result.Compare
	pass  int
}

// advance returns the progress at which to draw a change in this pass.
func (p *replay) advance(e *view.Env, rings result.Compare) float64 {
	if p.pass < e.UI.Pass()-1 {
		p.last = e.UI.Now // time off screen does not count
	}
	if p.pass = e.UI.Pass(); rings != p.rings {
		p.rings = rings
		p.restart(e)
	}
	if e.UI.ReducedMotion {
		p.progress, p.playing = 1, false
	}
	if p.playing {
		step := float64(e.UI.Now-p.last) / float64(chart.KeyMovesTime)
		if p.slow {
			step /= slowMotion
		}
		p.progress = min(p.progress+step, 1)
		p.playing, p.last = p.progress < 1, e.UI.Now
		e.UI.Redraw()
	}
	return p.progress
}

func (p *replay) restart(e *view.Env) {
	p.progress, p.playing, p.last = 0, true, e.UI.Now
	e.UI.Redraw()
}

func (p *replay) toggle(e *view.Env) {
	if p.progress == 1 {
		p.restart(e)
		return
	}
	p.playing, p.last = !p.playing, e.UI.Now
	e.UI.Redraw()
}

// controls draws the play button, the slider and the switch for slow motion in r.
func (p *replay) controls(e *view.Env, r shape.Rect) {
	play := ui.Button{ID: "replay", Label: "Replay", Primary: true}
	if p.playing {
		play.Label = "Pause"
	} else if p.progress < 1 {
		play.Label = "Play"
	}
	if e.UI.Button(r.CutLeft(e.UI.ButtonWidth("Replay")), play) {
		p.toggle(e)
	}
	slow := ui.Button{ID: "slow-motion", Label: "Slow motion", On: p.slow}
	if r.W < 300 {
		slow.Label = "Slow"
	}
	if e.UI.Button(r.CutRight(e.UI.ButtonWidth(slow.Label)), slow) {
		if p.slow = !p.slow; p.progress == 1 {
			p.restart(e)
		}
	}
	p.scrubber(e, r.Inset(8, 0))
}

var replayStepsByKey = map[string]float64{"ArrowRight": 0.02, "ArrowLeft": -0.02, "Shift+ArrowRight": 0.1, "Shift+ArrowLeft": -0.1, "Home": -1, "End": 1}

func (p *replay) scrubber(e *view.Env, r shape.Rect) {
	t := e.UI.Theme
	if r.W > 240 {
		e.UI.Label("before", r.CutLeft(44), t.Small().RightAligned())
		e.UI.Label("after", r.CutRight(36), t.Small())
	}
	state := e.UI.Interact(ui.Control{ID: "replay.position", Role: ui.RoleSlider, Label: "Progress of the change", Value: chart.TickPercent(float64(int(100*p.progress)) / 100), Rect: r, Drags: true})
	track := shape.Around(r.Center(), max(r.W-28, 1), 4)
	seek := func(to float64) {
		p.progress, p.playing = shape.Clamp(to, 0, 1), false
		e.UI.Redraw()
	}
	if state.Held {
		seek((e.UI.Pointer().X - track.X) / track.W)
	}
	if state.Hovered {
		e.UI.Cursor = ui.CursorHand
	}
	for chord, by := range replayStepsByKey {
		if state.Focused && e.UI.Key(chord) {
			seek(p.progress + by)
		}
	}
	e.UI.Fill(track, 2, t.PaleGrey)
	track.W *= p.progress
	e.UI.Fill(track, 2, t.Accent)
	knob := shape.Pt(track.Right(), r.Center().Y)
	e.UI.Dot(knob, 9, t.Accent)
	e.UI.Dot(knob, 7, t.Card)
	e.UI.FocusRing(state, shape.Around(knob, 20, 20), 10)
}
