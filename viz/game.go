// Package viz runs Ringscope with Ebitengine, in a window or a page. It is the
// only package that polls input.
package viz

import (
	"image"
	"math"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ringscope/viz/internal/draw/paint"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/shell"
)

// A platform is what differs between a window and a page.
type platform interface {
	// events returns the input since the last frame, in layout pixels.
	events(scale float64) []ui.Event
	// scale returns how many device pixels make a CSS or desktop pixel.
	scale() float64
	// afterChange is called after a frame in which the app changed.
	afterChange()
	// afterDraw is called with the CPU time of each frame that was drawn.
	afterDraw(cpu time.Duration)
}

type game struct {
	app      *shell.App
	platform platform
	painter  *paint.Painter

	// busy is held while the app is stepped or drawn. A page also steps it between frames,
	// and such a step waits for the next frame if it exports a PNG.
	busy sync.Mutex

	start      time.Time
	screen     shape.Rect
	scale      float64
	dirty      bool
	drawnOn    *ebiten.Image
	drawnScale float64
	painted    shape.Painted
	stepTime   time.Duration
}

// exportScale makes an exported picture sharp on a slide.
const exportScale = 2

func newGame(app *shell.App, p platform) *game {
	return &game{app: app, platform: p, start: time.Now()}
}

func (g *game) run() (err error) {
	if g.painter, err = paint.New(); err != nil {
		return err
	}
	g.app.Rasterize = func(shapes []shape.Shape, bounds shape.Rect) image.Image {
		return g.painter.Picture(shapes, bounds, exportScale)
	}
	// Keep the last frame, so that Draw can skip what has not changed.
	ebiten.SetScreenClearedEveryFrame(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGameWithOptions(g, &ebiten.RunGameOptions{X11ClassName: "Ringscope", X11InstanceName: "ringscope"})
}

func (g *game) Update() error {
	if g.busy.TryLock() {
		defer g.busy.Unlock()
		g.step(g.platform.events(g.scale))
	}
	return nil
}

func (g *game) step(events []ui.Event) {
	began := time.Now()
	if g.app.Step(events, g.screen, began.Sub(g.start)) {
		g.dirty = true
		g.platform.afterChange()
		g.stepTime += time.Since(began)
	}
}

func (g *game) Draw(screen *ebiten.Image) {
	if !g.busy.TryLock() {
		return
	}
	defer g.busy.Unlock()
	if !g.dirty && screen == g.drawnOn {
		return
	}
	began := time.Now()
	if screen != g.drawnOn || g.scale != g.drawnScale {
		g.painted = shape.Painted{}
	}
	if changed := g.painted.Replace(g.app.Env.UI.Shapes, g.screen); !changed.Empty() {
		g.painter.Draw(screen, g.app.Env.UI.Shapes, changed, shape.Point{}, g.scale)
	}
	g.platform.afterDraw(g.stepTime + time.Since(began))
	g.dirty, g.drawnOn, g.drawnScale, g.stepTime = false, screen, g.scale, 0
}

// LayoutF makes the screen image as large as the device's pixels, so nothing is resampled.
func (g *game) LayoutF(outsideW, outsideH float64) (screenW, screenH float64) {
	factor := ebiten.Monitor().DeviceScaleFactor()
	screenW, screenH = math.Floor(outsideW*factor), math.Floor(outsideH*factor)
	pixels := g.platform.scale()
	g.app.Fit(screenW/pixels, screenH/pixels, pixels)
	g.scale = pixels * g.app.Zoom()
	g.screen = shape.Box(0, 0, screenW/g.scale, screenH/g.scale)
	return screenW, screenH
}

// Layout is required by ebiten.Game, but is not called when LayoutF exists.
func (g *game) Layout(w, h int) (int, int) { return w, h }
