package migrate

import (
	"math"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

const (
	lineID = "moving-line"
	// The line shows the whole ring if its regions average at least wholeRegionW pixels.
	// Otherwise it shows a window in which they average windowRegionW.
	wholeRegionW, windowRegionW = 6, 22
	// windowKeyW is the most pixels per sample hash value in a window.
	windowKeyW = 12
	// lineKeys is the most keys on the line, which has less room than the circle.
	lineKeys = 500
)

// A line is the two number lines. On dense rings it is a window, narrow enough for single regions.
type line struct {
	pairWindow result.Slot[result.PairWindow, result.RingPair]
	// moves numbers and names the servers in pairWindow's result.
	moves     *namedMoves
	width     float64
	keyBuffer []result.MovingKey // reused by limitKeys
}

// window returns the stretch that the line shows. It starts on the example key.
func (l *line) window(e *view.Env, p *namedMoves) (from uint64, span float64) {
	c, width := &p.Comparison, max(l.width, 200)
	regions := float64(max(c.From.Stats.Distinct, c.To.Stats.Distinct))
	if c.Diff.Sampled > 0 || regions <= min(width/wholeRegionW, result.FewRegions) {
		return 0, 1
	}
	span = width / windowRegionW / regions
	if from = e.Scenario.Camera.From; from == 0 {
		from = chart.Axis{From: p.Example.Position[rollout.V1], Span: span}.Position(-0.5)
	}
	return from, span
}

func (l *line) centerOn(e *view.Env, p *namedMoves, position uint64) {
	if _, span := l.window(e, p); span < 1 {
		e.Scenario.Camera.From = chart.Axis{From: position, Span: span}.Position(-0.5)
	}
}

func (v *View) lineCard(e *view.Env, r shape.Rect) {
	card := view.Card{ID: lineID, Title: "Number line", Tools: func(header *shape.Rect) {
		if e.Cards.Tool(header, ui.Button{ID: "next-move", Label: "Next move", Tip: "Follow the next key that changes server"}) {
			v.followNext(e)
		}
	}}
	if p := v.shown; p != nil && v.problem() == "" {
		card.Legend = []string{"shaded: owner changes"}
		if _, span := v.line.window(e, p); span < 1 {
			part := "1/" + format.Digits(1/span, 2) + " of the ring"
			card.Legend = []string{part + ", at the circle's outer mark; dots are sample hash values", part}
			card.Hint = []string{"drag to pan"}
		} else if p.Comparison.Diff.Sampled > 0 {
			card.Legend = []string{"positions cannot be compared; shaded: where sampled keys leave from", "sampled keys"}
		}
	}
	v.movesCard(e, r, card, v.drawLine)
}

// ringPair returns what to draw of a window, or nil if it is not ready, and the moves that name its servers.
func (l *line) ringPair(e *view.Env, p *namedMoves, from uint64, span float64) (*result.RingPair, *namedMoves) {
	if span == 1 {
		return &p.Whole, p
	}
	// Each window of a huge ring takes a pass over all its points, so wide margins make panning need fewer jobs.
	job := result.PairWindow{Rings: p.rings(), Stretch: result.StretchOf(from, span).WithMargins().WithMargins()}
	job.KeyBits = 64 + int(math.Floor(math.Log2(span*windowKeyW/l.width)))
	if held := l.pairWindow.For; held.Rings == job.Rings && held.KeyBits == job.KeyBits && held.Stretch.Covers(result.StretchOf(from, span)) {
		job = held
	}
	view.Await(e, &l.pairWindow, job)
	if l.pairWindow.For.Rings == p.rings() {
		l.moves = p
	}
	if l.moves == nil || l.pairWindow.For.Rings != l.moves.rings() {
		return nil, p
	}
	return l.pairWindow.Result, l.moves
}

func (v *View) drawLine(e *view.Env, r shape.Rect, p *namedMoves) {
	t, bounds := e.UI.Theme, r
	r.CutTop(2)
	r.CutBottom(20)
	names := r.CutLeft(24)
	if v.line.width != r.W {
		v.line.width = r.W
		e.UI.Redraw() // the circle and the card's legend show the window too
	}
	from, span := v.line.window(e, p)
	pair, p := v.line.ringPair(e, p, from, span)
	stale := p != v.shown && v.line.pairWindow.Slow(e.Jobs)
	m := chart.Moves{Track: chart.Line(r), From: from, Span: span, Depth: r.H, Band: shape.Clamp(math.Round(r.H*0.22), 16, 56), Palette: p.palette(e)}
	e.UI.Label("v1", names.CutTop(m.Band), t.Body().Strong())
	e.UI.Label("v2", names.CutBottom(m.Band), t.Body().Strong())
	m.Strip(rollout.V2, p.Whole.Sides[rollout.V2].Bits).Ruler(&e.UI.Canvas, bounds)
	state := e.UI.Interact(ui.Control{ID: lineID, Role: ui.RolePicture, Label: "Keys moving on the number line", Value: describeMoves(e, p), Rect: r, Drags: span < 1})
	e.UI.FocusRing(state, r.Inset(-2, -2), 2)
	if span < 1 {
		pan(e, state, m)
	}
	if pair == nil {
		e.Cards.Notice(r, "Finding the regions…")
		return
	}

	keys, inView := pair.Keys, r.W/windowKeyW
	if span == 1 {
		keys = v.line.limitKeys(keys)
		inView = float64(len(keys))
	}
	e.Cards.Dimmed(stale, func() { v.drawMoves(e, m, p, pair, keys, inView) })
	for version, measured := range []*result.Measurement{p.Comparison.From, p.Comparison.To} {
		if info := measured.Ring.Info(); !info.HasPoints {
			band := shape.Box(r.X, r.Y+float64(version)*(r.H-m.Band), r.W, m.Band)
			e.UI.Label(info.Name+": no ranges", band, t.Small().In(t.Ink).Centered())
		}
	}
	if !state.Held || !e.UI.Dragged() {
		v.handlePointer(e, state, m, p, pair)
	}
}

// limitKeys returns lineKeys of the keys at most, evenly chosen.
func (l *line) limitKeys(keys []result.MovingKey) []result.MovingKey {
	if len(keys) <= lineKeys {
		return keys
	}
	l.keyBuffer = l.keyBuffer[:0]
	for i := range lineKeys {
		l.keyBuffer = append(l.keyBuffer, keys[i*len(keys)/lineKeys])
	}
	return l.keyBuffer
}

func pan(e *view.Env, state ui.Response, m chart.Moves) {
	by := 0.2 * float64(e.KeyStep(state, "ArrowLeft", "ArrowRight"))
	if state.Held && e.UI.Dragged() {
		by, e.UI.Cursor = -e.UI.Moved().X/m.Track.Length, ui.CursorMove
	}
	if by != 0 {
		e.Scenario.Camera.From = m.Axis().Position(by)
	}
}
