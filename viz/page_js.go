package viz

import (
	"encoding/json"
	"syscall/js"
	"time"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/host"
	"ringscope/viz/internal/job"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/shell"
)

// RunPage runs the app in the page that web builds, and does not return. In a web
// worker it serves jobs instead, so that the engine is downloaded only once.
func RunPage() {
	if job.InWorker() {
		job.Serve(result.NewHandler(nil))
	}
	browser := host.NewPage()
	s, err := scenario.ParseLink(browser.Address())
	if err != nil {
		s = scenario.Welcome()
	}
	app := shell.New(browser, result.NewWorkers, s)
	if err != nil {
		app.OpenLink(browser.Address()) // to say what is wrong with it
	}
	p := &page{app: app, input: js.Global().Get("ringscopeInput"), mirror: js.Global().Get("ringscopeMirror")}
	g := newGame(app, p)
	p.connect(g)
	if err := g.run(); err != nil {
		js.Global().Call("ringscopeFail", "Ringscope could not start drawing: "+err.Error())
	}
}

// A page is the browser's platform. Its input comes from input.js and not from
// Ebitengine, which would lose quick taps and block the browser's own Tab, paste and zoom.
type page struct {
	app           *shell.App
	input, mirror js.Value
	queue         []ui.Event

	cursor  ui.Cursor
	editing ui.Editing
}

func (p *page) connect(g *game) {
	jsonFunc := func(value func() any) js.Func {
		return js.FuncOf(func(js.Value, []js.Value) any {
			text, _ := json.Marshal(value()) // strings and finite numbers always encode
			return string(text)
		})
	}
	js.Global().Call("ringscopeConnect", map[string]any{
		"stats":  jsonFunc(func() any { return p.app.Summary() }),
		"mirror": jsonFunc(func() any { return p.app.Mirror() }),
		"fieldAt": js.FuncOf(func(_ js.Value, args []js.Value) any {
			zoom := p.app.Zoom()
			return p.app.Env.UI.FieldAt(shape.Pt(args[0].Float()/zoom, args[1].Float()/zoom))
		}),
		"handleInput": js.FuncOf(func(js.Value, []js.Value) any {
			// A callback must not block. The goroutine still runs before the browser's event returns.
			go p.handleInput(g)
			return nil
		}),
	})
}

// handleInput steps the app between frames, so that what a click or a key asks
// of the browser happens within that gesture. If it cannot, the next frame takes the events.
func (p *page) handleInput(g *game) {
	if g.screen.Empty() || !g.busy.TryLock() {
		return
	}
	defer g.busy.Unlock()
	g.step(p.events(g.scale))
	// Another event may come before the next frame, and must reach what this one opened or focused.
	g.step([]ui.Event{{}})
}

var eventKinds = map[string]ui.EventKind{
	"move": ui.PointerMove, "down": ui.PointerDown, "up": ui.PointerUp, "cancel": ui.PointerCancel,
	"wheel": ui.Wheel, "pinch": ui.Pinch, "key": ui.KeyPress, "paste": ui.Paste,
	"edited": ui.TextEdited, "activate": ui.Activate, "focus": ui.FocusOn,
}

func (p *page) events(float64) []ui.Event {
	p.queue = p.queue[:0]
	drained := p.input.Call("drain")
	if drained.IsNull() {
		return nil
	}
	var batch struct {
		Touch, ReducedMotion bool
		Events               []struct {
			ui.Event
			Kind         string
			X, Y, DX, DY float64
		}
	}
	if json.Unmarshal([]byte(drained.String()), &batch) != nil {
		return nil
	}
	p.app.Env.UI.Touch, p.app.Env.UI.ReducedMotion = batch.Touch, batch.ReducedMotion
	zoom := p.app.Zoom()
	for _, e := range batch.Events {
		e.Event.Kind, e.At, e.Delta = eventKinds[e.Kind], shape.Pt(e.X/zoom, e.Y/zoom), shape.Pt(e.DX, e.DY)
		p.queue = append(p.queue, e.Event)
	}
	return p.queue
}

func (p *page) scale() float64 { return js.Global().Get("devicePixelRatio").Float() }

func (p *page) afterChange() {
	e := p.app.Env
	if e.UI.Cursor != p.cursor {
		p.cursor = e.UI.Cursor
		p.input.Call("setCursor", string(e.UI.Cursor))
	}
	if editing := e.UI.Editing(); editing != p.editing {
		p.editing = editing
		zoom := p.app.Zoom()
		p.input.Call("edit", map[string]any{
			"open": editing.ID != "", "text": editing.Text, "anchor": editing.Anchor, "caret": editing.Caret,
			"numeric": editing.Numeric, "multiline": editing.Multiline, "label": editing.Label,
			"x": editing.Rect.X * zoom, "y": editing.Rect.Y * zoom, "w": editing.Rect.W * zoom, "h": editing.Rect.H * zoom,
		})
	}
	if e.UI.LeftFocus {
		p.input.Call("letTabLeave")
	}
	p.mirror.Call("changed", e.UI.Dragging())
}

func (p *page) afterDraw(cpu time.Duration) { p.input.Call("drew", cpu.Seconds()*1000) }
