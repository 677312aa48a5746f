//go:build !js

package viz

import (
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
)

// A poller turns Ebitengine's input state into events.
type poller struct {
	queue    []ui.Event
	at       shape.Point
	down     bool
	held     ebiten.Key
	repeatAt time.Time
}

const (
	repeatAfter, repeatEvery = 400 * time.Millisecond, 40 * time.Millisecond
	wheelNotchPx             = 60
)

// namedKeys are the keys that type no character, by the web's names for them.
var namedKeys = map[ebiten.Key]string{
	ebiten.KeyTab: "Tab", ebiten.KeyEnter: "Enter", ebiten.KeyNumpadEnter: "Enter", ebiten.KeyEscape: "Escape",
	ebiten.KeyBackspace: "Backspace", ebiten.KeyDelete: "Delete", ebiten.KeyHome: "Home", ebiten.KeyEnd: "End",
	ebiten.KeyPageUp: "PageUp", ebiten.KeyPageDown: "PageDown",
	ebiten.KeyArrowLeft: "ArrowLeft", ebiten.KeyArrowRight: "ArrowRight", ebiten.KeyArrowUp: "ArrowUp", ebiten.KeyArrowDown: "ArrowDown",
}

var (
	ctrlKeys = []ebiten.Key{ebiten.KeyControlLeft, ebiten.KeyControlRight, ebiten.KeyMetaLeft, ebiten.KeyMetaRight}
	// wordKeys move or delete by words with Ctrl, or with Alt as on a Mac.
	wordKeys = []ebiten.Key{ebiten.KeyArrowLeft, ebiten.KeyArrowRight, ebiten.KeyBackspace, ebiten.KeyDelete}
)

func (p *poller) poll(scale float64, clipboard func() string) []ui.Event {
	p.queue = p.queue[:0]
	p.pollPointer(scale)
	p.pollKeys(clipboard)
	return p.queue
}

func (p *poller) pollPointer(scale float64) {
	x, y := ebiten.CursorPositionF()
	add := func(kind ui.EventKind) { p.queue = append(p.queue, ui.Event{Kind: kind, At: p.at}) }
	if at := shape.Pt(x/scale, y/scale); at != p.at {
		p.at = at
		add(ui.PointerMove)
	}
	// A quick click is both pressed and released within one frame.
	released := inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft)
	if released && p.down {
		p.down, released = false, false
		add(ui.PointerUp)
	}
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		p.down = true
		add(ui.PointerDown)
	}
	if p.down && (released || !ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)) {
		p.down = false
		add(ui.PointerUp)
	}
	if dx, dy := ebiten.Wheel(); dx != 0 || dy != 0 {
		p.queue = append(p.queue, ui.Event{Kind: ui.Wheel, At: p.at, Delta: shape.Pt(-dx*wheelNotchPx, -dy*wheelNotchPx)})
	}
}

// modifierHeld also counts a key released in this frame, as happens in a quick shortcut.
func modifierHeld(keys ...ebiten.Key) bool {
	for _, key := range keys {
		if ebiten.IsKeyPressed(key) || inpututil.IsKeyJustReleased(key) {
			return true
		}
	}
	return false
}

func (p *poller) pollKeys(clipboard func() string) {
	typed := string(ebiten.AppendInputChars(nil))
	var chords, named []ui.Event
	shift := modifierHeld(ebiten.KeyShiftLeft, ebiten.KeyShiftRight)
	// AltGr arrives as Ctrl and Alt, and types characters.
	ctrl := modifierHeld(ctrlKeys...) && !modifierHeld(ebiten.KeyAltRight)
	alt := modifierHeld(ebiten.KeyAltLeft, ebiten.KeyAltRight)

	pressed := inpututil.AppendJustPressedKeys(nil)
	if now := time.Now(); len(pressed) > 0 {
		p.held, p.repeatAt = pressed[len(pressed)-1], now.Add(repeatAfter)
	} else if ebiten.IsKeyPressed(p.held) && now.After(p.repeatAt) {
		pressed, p.repeatAt = []ebiten.Key{p.held}, now.Add(repeatEvery)
	}
	for _, key := range pressed {
		name := namedKeys[key]
		if name == "" && ctrl {
			name = strings.ToLower(ebiten.KeyName(key))
		}
		switch {
		case name == "" || strings.Contains(typed, name): // it was typed after Ctrl was released
		case namedKeys[key] != "":
			named = append(named, ui.Event{Kind: ui.KeyPress, Key: name, Shift: shift, Ctrl: (ctrl || alt && slices.Contains(wordKeys, key)) && typed == ""})
		case name == "v":
			chords = append(chords, ui.Event{Kind: ui.Paste, Text: clipboard()})
		default:
			chords = append(chords, ui.Event{Kind: ui.KeyPress, Key: name, Shift: shift, Ctrl: ctrl})
		}
	}
	wentDown, wentUp := slices.ContainsFunc(ctrlKeys, inpututil.IsKeyJustPressed), slices.ContainsFunc(ctrlKeys, inpututil.IsKeyJustReleased)
	p.queue = append(p.queue, orderKeys(chords, typed, named, wentDown, wentUp)...)
}

// orderKeys orders a frame's Ctrl chords, typed text, and named keys such as Enter.
// Ebitengine gives no order, but nothing is typed while Ctrl is down, so the text came
// before Ctrl went down or after it went up. If it did both in this frame, the
// likely order is taken: select all, type, and then any other chord.
func orderKeys(chords []ui.Event, typed string, named []ui.Event, ctrlWentDown, ctrlWentUp bool) []ui.Event {
	var events, late []ui.Event
	for _, chord := range chords {
		if !ctrlWentDown || ctrlWentUp && chord.Key == "a" {
			events = append(events, chord)
		} else {
			late = append(late, chord)
		}
	}
	for _, r := range typed {
		events = append(events, ui.Event{Kind: ui.KeyPress, Key: string(r)})
	}
	// Enter or Backspace most likely followed a paste.
	if slices.ContainsFunc(late, func(e ui.Event) bool { return e.Kind == ui.Paste }) && ctrlWentUp {
		return slices.Concat(events, late, named)
	}
	return slices.Concat(events, named, late)
}
