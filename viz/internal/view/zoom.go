package view

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
)

// minWindowSlots is how many hash values a window shows at full zoom.
const minWindowSlots = 8

// A Window is the stretch of ring that a number line shows. Moving it moves the camera.
type Window struct {
	Axis chart.Axis
	// MaxSpan is the most of the ring that it may show.
	MaxSpan float64
	// Points are the positions of the pins in view, on which a zoom centers.
	Points []uint64
}

// CameraWindow returns the camera's window on a ring of so many bits.
func CameraWindow(e *Env, bits int, maxSpan float64) Window {
	w := Window{Axis: chart.Axis{From: e.Scenario.Camera.From, Bits: bits}, MaxSpan: maxSpan}
	w.Axis.Span = w.limit(e.Scenario.Camera.Span)
	return w
}

func (w Window) limit(span float64) float64 {
	return shape.Clamp(span, math.Ldexp(minWindowSlots, -w.Axis.Bits), w.MaxSpan)
}

// Set sets the window's span, and pans it so that position is at fraction t of its width.
func (w Window) Set(e *Env, position uint64, t, span float64) {
	camera := &e.Scenario.Camera
	camera.Span = w.limit(span)
	camera.From = chart.Axis{From: position, Span: camera.Span}.Position(-t)
	if camera.Span == 1 && span > 1 {
		camera.From = 0
	}
}

// ZoomBy multiplies the window's span.
func (w Window) ZoomBy(e *Env, factor float64) {
	axis := w.Axis
	center := axis.Position(0.5)
	// Center on the nearest point, so that a deep zoom does not end in an empty stretch.
	if factor < 1 && len(w.Points) > 0 {
		center = slices.MinFunc(w.Points, func(a, b uint64) int {
			return cmp.Compare(math.Abs(axis.Place(a)-0.5), math.Abs(axis.Place(b)-0.5))
		})
	}
	w.Set(e, center, 0.5, axis.Span*factor)
}

// PanAndZoom handles the pointer, wheel, pinch and keys on the window.
func (w Window) PanAndZoom(e *Env, state ui.Response, s chart.Strip, area shape.Rect) {
	axis := w.Axis
	pan := func(fraction float64) { e.Scenario.Camera.From = axis.Position(fraction) }
	if state.Held && e.UI.Dragged() && e.UI.Moved().X != 0 {
		e.UI.Cursor = ui.CursorMove
		pan(-e.UI.Moved().X / s.Track.Length)
	}
	if event := e.UI.Event(); e.UI.Over(area) && (event.Kind == ui.Pinch || event.Kind == ui.Wheel) {
		e.UI.Consume()
		t, _ := s.Track.Locate(event.At)
		anchor := s.Axis.Position(t)
		for _, point := range w.Points {
			if math.Abs(s.Axis.Place(point)-t)*s.Track.Length < 8 {
				anchor = point
			}
		}
		switch {
		case event.Kind == ui.Pinch:
			w.Set(e, anchor, t, axis.Span/event.Zoom)
		case math.Abs(event.Delta.X) > math.Abs(event.Delta.Y):
			pan(event.Delta.X / s.Track.Length)
		default:
			w.Set(e, anchor, t, axis.Span*math.Exp2(event.Delta.Y/120))
		}
	}
	switch {
	case !state.Focused:
	case e.UI.Key("ArrowLeft"):
		pan(-0.125)
	case e.UI.Key("ArrowRight"):
		pan(0.125)
	case e.UI.Key("ArrowUp"):
		w.ZoomBy(e, 0.5)
	case e.UI.Key("ArrowDown"):
		w.ZoomBy(e, 2)
	}
}

// A Zoom animates the window on screen towards the camera's window.
type Zoom struct {
	shown, start, target chart.Axis
	startedAt            time.Duration
}

// Toward returns the axis to draw in this pass, on its way to target.
func (z *Zoom) Toward(e *Env, target chart.Axis) chart.Axis {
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
