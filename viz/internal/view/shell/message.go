package shell

import (
	"cmp"
	"strings"
	"time"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
)

// A message is a notification at the bottom of the screen.
type message struct {
	text     string
	isError  bool // stays until it is dismissed, replaced or outdated
	outdated bool
	// firstPass is the pass that first drew it, or 0.
	firstPass int
	until     time.Duration
	bounds    shape.Rect
}

// Say shows a message for long enough to read it.
func (a *App) Say(text string) { a.show(text, false) }

// Fail shows an error until the user dismisses it or moves on.
func (a *App) Fail(err error) { a.show(err.Error(), true) }

func (a *App) show(text string, isError bool) {
	a.message = message{text: text, isError: isError, until: a.Env.UI.Now + 2*time.Second + time.Duration(len(text))*60*time.Millisecond}
	a.Env.UI.Redraw()
}

// Message returns the text of the message on screen, if there is one.
func (a *App) Message() string { return a.message.text }

// capitalizeError capitalises an error that starts with a common word. Names and keys keep their case.
func capitalizeError(text string) string {
	for _, start := range []string{"this ", "the ", "no ", "cannot "} {
		if strings.HasPrefix(text, start) {
			return format.Sentence(text)
		}
	}
	return text
}

// takeMessageClick runs first in a pass, since the message lies on top of everything.
func (a *App) takeMessageClick() {
	if a.message.text != "" && a.Env.UI.TakePress(a.message.bounds) {
		a.message = message{}
	}
}

// clearOldError removes an error that the user has seen.
func (a *App) clearOldError() {
	if m := &a.message; m.isError && m.firstPass != 0 {
		*m = message{}
		a.Env.UI.Redraw()
	}
}

// expireError removes an error once the user has entered text, made an edit or changed view.
// It waits for the end of a drag, since the controls may move when the error goes.
func (a *App) expireError(before scenario.Scenario, event ui.Event) {
	e, m := a.Env, &a.message
	changedView := before.Camera.View != e.Scenario.Camera.View
	before.Camera = e.Scenario.Camera
	if m.firstPass != 0 && (changedView || e.UI.Entered || event.Kind != ui.NoEvent && before != e.Scenario) {
		m.outdated = true
	}
	if m.outdated && !e.UI.Held() {
		a.clearOldError()
	}
}

const messagePadX, messagePadY, messageCloseW = 16, 11, 28

// placeMessage sets the message's bounds, and reserves the room of an error, which stays.
func (a *App) placeMessage() {
	e, m := a.Env, &a.message
	if e.UI.Reserved = 0; m.text == "" {
		return
	}
	const gap = 8
	style, text, screen := e.UI.Theme.Body(), capitalizeError(m.text), e.UI.Screen
	width := min(style.Width(text)+1, 620, screen.W-24-2*messagePadX-messageCloseW)
	height := min(style.Height(text, width), 10*style.LineHeight(), screen.H/2) + 2*messagePadY
	margin := 28.0
	if m.isError && (e.Layout.Narrow || e.UI.Touch) {
		margin = gap
	} else if e.Layout.Narrow {
		margin += 40 // clear of the buttons along a phone's lower edge
	}
	m.bounds = shape.Around(shape.Pt(screen.Center().X, screen.Bottom()-margin-height/2), width+2*messagePadX+messageCloseW, height)
	if m.isError {
		e.UI.Reserved = margin + height + gap
	}
}

func (a *App) drawMessage() {
	e, t, m := a.Env, a.Env.UI.Theme, &a.message
	if !m.isError && e.UI.Now >= m.until {
		*m = message{}
	}
	if a.placeMessage(); m.text == "" {
		return
	}
	m.firstPass = cmp.Or(m.firstPass, e.UI.Pass())
	fill, style := t.Ink, t.Body().In(t.Card)
	if m.isError {
		fill = t.Warning
	} else {
		e.UI.WakeAt(m.until)
	}
	e.UI.Fill(m.bounds, 10, fill)
	inner := m.bounds.Inset(messagePadX, messagePadY)
	ui.IconClose(&e.UI.Canvas, inner.CutRight(messageCloseW).Center().Add(8, 0), style.Color)
	e.UI.Clipped(inner, func() { e.UI.Paragraph(capitalizeError(m.text), inner, style) })
}
