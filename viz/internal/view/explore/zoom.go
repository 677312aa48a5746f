package explore

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// fewestSlots is how many hash values the window shows at its deepest.
const fewestSlots = 8

// A zoom moves the window on screen smoothly to where the camera is.
type zoom struct {
	shown, start, target chart.Axis
	startedAt            time.Duration
}

// windowAxis returns the camera's window on the ring that is shown.
func windowAxis(e *view.Env) chart.Axis {
	bits, camera := e.Scenario.Ring.HashBits(), e.Scenario.Camera
	if e.Shown != nil {
		bits = e.Shown.Ring.HashBits()
	}
	return chart.Axis{From: camera.From, Span: shape.Clamp(camera.Span, math.Ldexp(fewestSlots, -bits), 1), Bits: bits}
}

// look puts a position at t in a window of a span.
func look(e *view.Env, position uint64, t, span float64) {
	camera := &e.Scenario.Camera
	camera.Span = span
	camera.Span = windowAxis(e).Span
	camera.From = chart.Axis{From: position, Span: camera.Span}.Position(-t)
	if camera.Span == 1 && span > 1 {
		camera.From = 0
	}
}

func (z *zoom) axis(e *view.Env) chart.Axis {
	target := windowAxis(e)
	if target != z.target {
		z.start, z.target, z.startedAt = z.shown, target, e.UI.Now
	}
	if z.start.Span == 0 || e.UI.Dragging() {
		z.start = target
	}
	if z.shown = target; z.start == target {
		return target
	}
	if progress := e.UI.Progress(z.startedAt, ui.EaseTime); progress < 1 {
		z.shown.Span = z.start.Span * math.Pow(target.Span/z.start.Span, progress)
		// Moving in step with the span holds still the point that is zoomed on.
		left := 1 - progress
		if change := z.start.Span - target.Span; math.Abs(change) > 1e-3*target.Span {
			left = (z.shown.Span - target.Span) / change
		}
		z.shown.From = target.From + uint64(int64(left*float64(int64(z.start.From-target.From))))
	}
	return z.shown
}

func (l *line) zoomBy(e *view.Env, factor float64) {
	axis := windowAxis(e)
	center := axis.Position(0.5)
	// Heading for the nearest point keeps a deep zoom from ending in the middle of nothing.
	if factor < 1 && len(l.points) > 0 {
		center = slices.MinFunc(l.points, func(a, b uint64) int {
			return cmp.Compare(math.Abs(axis.Place(a)-0.5), math.Abs(axis.Place(b)-0.5))
		})
	}
	look(e, center, 0.5, axis.Span*factor)
}

func (l *line) centerOnKey(e *view.Env, k *keys) {
	if route := k.route(e); route != nil {
		axis := windowAxis(e)
		look(e, axis.Start(route.Hash), 0.5, axis.Span)
	}
}

// steer pans and zooms the window by pointer, wheel, pinch and keys.
func (l *line) steer(e *view.Env, state ui.Response, s chart.Strip, area shape.Rect) {
	axis := windowAxis(e)
	pan := func(fraction float64) { e.Scenario.Camera.From = axis.Position(fraction) }
	if state.Held && e.UI.Dragged() && e.UI.Moved().X != 0 {
		e.UI.Cursor = ui.CursorMove
		pan(-e.UI.Moved().X / s.Track.Length)
	}
	if event := e.UI.Event(); e.UI.Over(area) && (event.Kind == ui.Pinch || event.Kind == ui.Wheel) {
		e.UI.Consume()
		t, _ := s.Track.Locate(event.At)
		anchor := s.Axis.Position(t)
		for _, point := range l.points {
			if math.Abs(s.Axis.Place(point)-t)*s.Track.Length < 8 {
				anchor = point
			}
		}
		switch {
		case event.Kind == ui.Pinch:
			look(e, anchor, t, axis.Span/event.Zoom)
		case math.Abs(event.Delta.X) > math.Abs(event.Delta.Y):
			pan(event.Delta.X / s.Track.Length)
		default:
			look(e, anchor, t, axis.Span*math.Exp2(event.Delta.Y/120))
		}
	}
	switch {
	case !state.Focused:
	case e.UI.Key("ArrowLeft"):
		pan(-0.125)
	case e.UI.Key("ArrowRight"):
		pan(0.125)
	case e.UI.Key("ArrowUp"):
		l.zoomBy(e, 0.5)
	case e.UI.Key("ArrowDown"):
		l.zoomBy(e, 2)
	}
}
