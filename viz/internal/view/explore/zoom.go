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

// minWindowSlots is how many hash values the window shows at full zoom.
const minWindowSlots = 8

// A zoom animates the window on screen towards the camera's window.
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
	return chart.Axis{From: camera.From, Span: shape.Clamp(camera.Span, math.Ldexp(minWindowSlots, -bits), 1), Bits: bits}
}

// setWindow sets the window's span, and pans it so that position is at fraction t of its width.
func setWindow(e *view.Env, position uint64, t, span float64) {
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
		// Pan in proportion to the change of span, so that the zoom's anchor does not move.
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
	// Centre on the nearest point, so that a deep zoom does not end in an empty stretch.
	if factor < 1 && len(l.points) > 0 {
		center = slices.MinFunc(l.points, func(a, b uint64) int {
			return cmp.Compare(math.Abs(axis.Place(a)-0.5), math.Abs(axis.Place(b)-0.5))
		})
	}
	setWindow(e, center, 0.5, axis.Span*factor)
}

func (l *line) centerOnKey(e *view.Env, k *keys) {
	if route := k.route(e); route != nil {
		axis := windowAxis(e)
		setWindow(e, axis.Start(route.Hash), 0.5, axis.Span)
	}
}

// panAndZoom handles the pointer, wheel, pinch and keys on the window.
func (l *line) panAndZoom(e *view.Env, state ui.Response, s chart.Strip, area shape.Rect) {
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
			setWindow(e, anchor, t, axis.Span/event.Zoom)
		case math.Abs(event.Delta.X) > math.Abs(event.Delta.Y):
			pan(event.Delta.X / s.Track.Length)
		default:
			setWindow(e, anchor, t, axis.Span*math.Exp2(event.Delta.Y/120))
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
