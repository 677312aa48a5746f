package migrate

import (
	"fmt"
	"strconv"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

const (
	traceSteps = 5
	// The steps are drawn as a row of boxes from this width up, and otherwise as a list.
	traceRowWidth           = 900
	traceBoxH, traceLineH   = 66, 42
	traceHistoryH, traceGap = 64, 8
)

func traceHeight(e *view.Env, width float64) float64 {
	steps := float64(traceBoxH)
	if width-32 < traceRowWidth {
		steps = traceSteps * traceLineH
	}
	return 2*e.UI.RowHeight() + 20 + steps + traceHistoryH + 2*traceGap
}

func (v *View) traceCard(e *view.Env, r shape.Rect) {
	card := view.Card{ID: "trace", Title: "Follow a key", Hint: []string{"type one, or click a key on the circle", "or click one"}}
	e.Cards.Draw(r, card, func(r shape.Rect) {
		v.traceFields(e, r.CutTop(e.UI.RowHeight()))
		r.CutTop(traceGap)
		status := view.StatusOf(&v.trace, v.simulating || v.trace.Slow(e.Jobs), "The key could not be traced: ", "Simulating…")
		if v.problem() != "" {
			status.Notice = "No key is traced until the rings can be compared."
		}
		e.Cards.Show(r, status, func(r shape.Rect) {
			v.traceHistory(e, r.CutBottom(traceHistoryH), v.trace.Result)
			r.CutBottom(traceGap)
			drawSteps(e, r, v.stepsOf(e, v.trace.Result))
		})
	})
}

func (v *View) traceFields(e *view.Env, r shape.Rect) {
	m := &e.Scenario.Migrate
	r.W = min(r.W, 460)
	sites := ui.Choice[int]{ID: "follow-site", Label: "Data center of the trace"}
	for site := range m.Workload.Sites {
		sites.Options = append(sites.Options, ui.Option[int]{Value: site, Label: "Data center " + strconv.Itoa(site+1)})
	}
	box := r.CutRight(150)
	r.CutRight(6)
	if key, changed := e.UI.Field(r, v.followed(e), ui.Field{ID: "follow", Label: "Key to follow", Placeholder: rollout.Item(1)}); changed {
		m.Follow = key
	}
	ui.Select(e.UI, box, followedSite(e), sites, func(site int) { m.FollowSite = site + 1 })
}

// traceLine summarizes the trace in one line under the circle.
func (v *View) traceLine(e *view.Env, r shape.Rect, p *namedMoves) {
	k, ok := v.followedKey(p)
	if !ok {
		return
	}
	t, trace := e.UI.Theme, v.trace.Result
	now, cache := trace.At(currentSecond(e)), v.stepsOf(e, trace)[traceSteps-1]
	route := fmt.Sprintf("bucket %d → %v → %s →", k.Bucket, now.Version, p.palette(e).Tag(k.Owner[now.Version]))
	// Room is always left for "miss", so that the line does not move.
	outcome := t.Small().Strong().In(cache.color)
	room := r.W - 22 - outcome.Width("miss")
	text := t.Small().First(room, fmt.Sprintf("%s in data center %d: %s", trace.Key.Name, trace.Site+1, route), trace.Key.Name+": "+route, route)
	if text == "" {
		return
	}
	r.CutLeft((room - t.Small().Width(text)) / 2)
	mark := r.CutLeft(18).Center().Add(-3, 0)
	e.UI.Circle(mark, 6, 1.5, t.Ink)
	e.UI.Dot(mark, 3, t.Muted)
	r.CutLeft(e.UI.Label(text, r, t.Small()).W + 4)
	e.UI.Text(cache.value, shape.Pt(r.X, r.Center().Y), outcome)
}

// A traceStep is one step in routing a request.
type traceStep struct {
	label, value, note string
	color              shape.Color
}

func (v *View) stepsOf(e *view.Env, trace *rollout.Trace) [traceSteps]traceStep {
	t, key, job := e.UI.Theme, trace.Key, v.trace.For
	now, share := trace.At(currentSecond(e)), job.Plan.RoutingAt(currentSecond(e)).ShareAt(trace.Site)
	chosen, other := now.Version, 1-now.Version
	bits := [2]int{job.Migration.Rings.From.HashBits(), job.Migration.Rings.To.HashBits()}
	hash := func(version rollout.Version) string { return format.Hash(key.Routes[version].Hash, bits[version]) }
	server := func(version rollout.Version) string {
		route := key.Routes[version]
		if route.Owner == rollout.Unowned {
			return "round robin"
		}
		return v.shown.v1.Shorten(route.Server) // a key is traced only once the rings are compared
	}
	steps := [traceSteps]traceStep{
		{"Hash", hash(chosen), "the same on " + other.String(), t.Ink},
		{"Rollout bucket", strconv.Itoa(key.Bucket), "of 0 to 99", t.Ink},
		{"Ring chosen", chosen.String(), fmt.Sprintf("%d is not below %d%%", key.Bucket, share), t.Ink},
		{"Server", server(chosen), "the same on " + other.String(), t.Ink},
		{"Cache", "hit", "served from cache", t.Good},
	}
	if hash(chosen) != hash(other) {
		steps[0].note = other.String() + ": " + hash(other)
	}
	if chosen == rollout.V2 {
		steps[2].note = fmt.Sprintf("%d is below %d%%", key.Bucket, share)
	}
	if key.Moves() {
		steps[3].note = other.String() + ": " + server(other)
	}
	switch {
	case !trace.Simulated:
		steps[4] = traceStep{"Cache", "miss", "never requested here", t.Warning}
	case !now.Hit:
		steps[4] = traceStep{"Cache", "miss", "goes to the origin", t.Warning}
	}
	return steps
}

func drawSteps(e *view.Env, r shape.Rect, steps [traceSteps]traceStep) {
	const arrowW = 18
	t := e.UI.Theme
	for i, step := range steps {
		var box, label, value, note shape.Rect
		if r.W < traceRowWidth {
			box = r.Row(i, traceSteps, 4)
			inner := box.Inset(10, 3)
			label = inner.CutLeft(100)
			value, note = inner.Row(0, 2, 0), inner.Row(1, 2, 0)
		} else {
			box = shape.Box(r.X, r.Y, r.W, min(r.H, 2*traceBoxH)).Column(i, traceSteps, arrowW)
			inner := box.Inset(10, 5)
			label, value, note = inner.Row(0, 3, 0), inner.Row(1, 3, 0), inner.Row(2, 3, 0)
		}
		e.UI.Fill(box, 6, t.Well)
		e.UI.Label(step.label, label, t.Small())
		e.UI.Label(step.value, value, t.Body().Strong().In(step.color).Shrunk(step.value, value.W))
		e.UI.Label(step.note, note, t.Small())
		if box.X > r.X {
			ui.IconRight(&e.UI.Canvas, shape.Pt(box.X-arrowW/2, box.Center().Y), t.Muted)
		}
		e.UI.Interact(ui.Control{ID: "trace." + step.label, Role: ui.RolePicture, Label: step.label, Value: step.value + ", " + step.note, Rect: box, SkipTab: true})
	}
}

// traceHistory draws the key's ring and its hits and misses through the whole simulation.
func (v *View) traceHistory(e *view.Env, r shape.Rect, trace *rollout.Trace) {
	t, seconds := e.UI.Theme, len(trace.Steps)
	ruler, names := r.CutBottom(18), r.CutLeft(44)
	ruler.CutLeft(names.W)
	e.UI.Label("0 s", ruler, t.Small())
	e.UI.Label("simulated time", ruler, t.Small().Centered())
	e.UI.Label(chart.TickSeconds(float64(seconds)), ruler, t.Small().RightAligned())
	lane := func(row int, name string, appearance func(step rollout.TraceStep) (string, shape.Color)) {
		e.UI.Label(name, names.Row(row, 2, 3), t.Small())
		room := r.Row(row, 2, 3)
		for from := 0; from < seconds && cardVisible(e); {
			label, color := appearance(trace.Steps[from])
			to := from + 1
			for ; to < seconds; to++ {
				if next, _ := appearance(trace.Steps[to]); next != label {
					break
				}
			}
			block := shape.Box(room.X+room.W*float64(from)/float64(seconds), room.Y, room.W*float64(to-from)/float64(seconds), room.H)
			e.UI.Fill(block, 0, color)
			style := t.Small().Centered().In(theme.On(color))
			e.UI.Label(style.First(block.W-6, label), block, style)
			from = to
		}
	}
	lane(0, "ring", func(step rollout.TraceStep) (string, shape.Color) {
		return step.Version.String(), [2]shape.Color{t.PaleGrey, t.Accent}[step.Version]
	})
	lane(1, "cache", func(step rollout.TraceStep) (string, shape.Color) {
		if step.Hit {
			return "hit", t.Card.Mix(t.Good, 0.25)
		}
		return "miss", t.Warning
	})
	v.player.seekControl(e, ui.Control{ID: "trace", Role: ui.RolePicture, Label: "The key's ring and cache over time", Value: chart.TickSeconds(currentTime(e)), Rect: r}, r, seconds)
	e.UI.Fill(shape.Box(r.X+r.W*min(currentTime(e)/float64(seconds), 1)-1, r.Y-2, 2, r.H+4), 0, t.Ink)
}
