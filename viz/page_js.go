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

// RunPage runs the app in the page that web builds, for good. In one of that
// page's workers it computes rings, which saves downloading the engine twice.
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
	p.connect()
	if err := run(app, p); err != nil {
		js.Global().Call("ringscopeFail", "Ringscope could not start drawing: "+err.Error())
	}
}

// A page is the browser's platform. Its input comes from input.js and not from
// Ebitengine, which would lose quick taps and keep Tab, paste and zoom from the browser.
type page struct {
	app           *shell.App
	input, mirror js.Value
	queue         []ui.Event

	cursor  ui.Cursor
	editing ui.Editing
}

func (p *page) connect() {
	returns := func(value func() any) js.Func {
		return js.FuncOf(func(js.Value, []js.Value) any {
			text, _ := json.Marshal(value()) // strings and finite numbers always encode
			return string(text)
		})
	}
	js.Global().Call("ringscopeConnect", map[string]any{
		"stats":  returns(func() any { return p.app.Summary() }),
		"mirror": returns(func() any { return p.app.Mirror() }),
		"fieldAt": js.FuncOf(func(_ js.Value, args []js.Value) any {
			zoom := p.app.Zoom()
			return p.app.Env.UI.FieldAt(shape.Pt(args[0].Float()/zoom, args[1].Float()/zoom))
		}),
	})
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
			Kind      string
			X, Y      float64
			DX, DY    float64
			Zoom      float64
			Touch     bool
			Key, Text string
			Shift     bool
			Ctrl      bool
			Anchor    int
			Caret     int
		}
	}
	if json.Unmarshal([]byte(drained.String()), &batch) != nil {
		return nil
	}
	p.app.Env.UI.Touch, p.app.Env.UI.ReducedMotion = batch.Touch, batch.ReducedMotion
	zoom := p.app.Zoom()
	for _, e := range batch.Events {
		p.queue = append(p.queue, ui.Event{
			Kind: eventKinds[e.Kind], At: shape.Pt(e.X/zoom, e.Y/zoom), Delta: shape.Pt(e.DX, e.DY), Zoom: e.Zoom, Touch: e.Touch,
			Key: e.Key, Shift: e.Shift, Ctrl: e.Ctrl, Text: e.Text, Anchor: e.Anchor, Caret: e.Caret,
		})
	}
	return p.queue
}

func (p *page) scale() float64 { return js.Global().Get("devicePixelRatio").Float() }

func (p *page) stepped() {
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

func (p *page) measured(cpu time.Duration) { p.input.Call("drew", cpu.Seconds()*1000) }
