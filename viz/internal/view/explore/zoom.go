package explore

import (
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// A zoom animates the window on screen towards the camera's window.
type zoom struct{ eased view.Zoom }

func (z *zoom) axis(e *view.Env) chart.Axis { return z.eased.Toward(e, windowAxis(e)) }

// cameraWindow returns the camera's window on the ring that is shown, whose pins in view are at points.
func cameraWindow(e *view.Env, points []uint64) view.Window {
	bits := e.Scenario.Ring.HashBits()
	if e.Shown != nil {
		bits = e.Shown.Ring.HashBits()
	}
	w := view.CameraWindow(e, bits, 1)
	w.Points = points
	return w
}

func windowAxis(e *view.Env) chart.Axis { return cameraWindow(e, nil).Axis }

func setWindow(e *view.Env, position uint64, t, span float64) {
	cameraWindow(e, nil).Set(e, position, t, span)
}

func (l *line) zoomBy(e *view.Env, factor float64) { cameraWindow(e, l.points).ZoomBy(e, factor) }

func (l *line) centerOnKey(e *view.Env, k *keys) {
	if route := k.route(e); route != nil {
		axis := windowAxis(e)
		setWindow(e, axis.Start(route.Hash), 0.5, axis.Span)
	}
}

func (l *line) panAndZoom(e *view.Env, state ui.Response, s chart.Strip, area shape.Rect) {
	cameraWindow(e, l.points).PanAndZoom(e, state, s, area)
}
