package explore

import (
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// window returns the number line's window. On a dense ring without lanes it is narrowed until
// single regions show: around the key if the camera's window holds it, and otherwise around its middle.
func (l *line) window(e *view.Env) view.Window {
	bits, maxSpan := e.Scenario.Ring.HashBits(), 1.0
	if m := e.Shown; m != nil {
		if bits = m.Ring.HashBits(); m.Lanes != nil && !e.Scenario.Camera.Lanes {
			maxSpan = mostRegions(e) / float64(m.Stats.Distinct)
		}
	}
	w := view.CameraWindow(e, bits, maxSpan)
	w.Points = l.points
	if asked := view.CameraWindow(e, bits, 1).Axis; asked.Span > w.Axis.Span {
		w.Axis.From = asked.Position(0.5)
		if at, ok := l.keys.position(e); ok && asked.Place(at) < 1 {
			w.Axis.From = at
		}
		w.Axis.From = w.Axis.Position(-0.5)
	}
	return w
}

// mostRegions returns how many regions of a dense ring the window shows at its widest.
func mostRegions(e *view.Env) float64 {
	if e.Layout.Narrow || e.Layout.Short {
		return 24
	}
	return 48
}

// panAndZoom handles the input on the window. A pan keeps the span that is shown, or a narrowed window would spring back.
func (l *line) panAndZoom(e *view.Env, state ui.Response, s chart.Strip, area shape.Rect) {
	w, camera := l.window(e), &e.Scenario.Camera
	before := *camera
	if w.PanAndZoom(e, state, s, area); camera.From != before.From && camera.Span == before.Span {
		camera.Span = w.Axis.Span
	}
}

func (l *line) zoomBy(e *view.Env, factor float64) { l.window(e).ZoomBy(e, factor) }

func (l *line) centerOn(e *view.Env, position uint64) {
	w := l.window(e)
	w.Set(e, position, 0.5, w.Axis.Span)
}

// centerOnKey brings the number line's window and the magnifier to the typed key.
func (l *line) centerOnKey(e *view.Env) {
	if at, ok := l.keys.position(e); ok {
		e.Scenario.Camera.Magnified = 0
		l.centerOn(e, at)
	}
}
