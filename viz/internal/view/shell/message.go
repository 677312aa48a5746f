package shell

import (
	"strings"
	"time"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/ui"
)

// A message is a notification at the bottom of the screen.
type message struct {
	text    string
	isError bool // stays until it is dismissed or replaced
	until   time.Duration
	bounds  shape.Rect
}

// Say shows a message for long enough to read it.
func (a *App) Say(text string) { a.show(text, false) }

// Fail shows an error until the user dismisses it.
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

func (a *App) drawMessage() {
	e, t, m := a.Env, a.Env.UI.Theme, &a.message
	if !m.isError && e.UI.Now >= m.until {
		*m = message{}
	}
	if m.text == "" {
		return
	}
	const padX, padY, closeW = 16, 11, 28
	fill, style, text := t.Ink, t.Body().In(t.Card), capitalizeError(m.text)
	if m.isError {
		fill = t.Warning
	} else {
		e.UI.WakeAt(m.until)
	}
	width := min(style.Width(text)+1, 620, e.UI.Screen.W-24-2*padX-closeW)
	height := min(style.Height(text, width), 10*style.LineHeight())
	bottom := e.UI.Screen.Bottom() - 28
	if e.Layout.Narrow {
		bottom -= 40 // clear of the buttons along a phone's lower edge
	}
	m.bounds = shape.Around(shape.Pt(e.UI.Screen.Center().X, bottom-height/2-padY), width+2*padX+closeW, height+2*padY)
	e.UI.Fill(m.bounds, 10, fill)
	inner := m.bounds.Inset(padX, padY)
	ui.IconClose(&e.UI.Canvas, inner.CutRight(closeW).Center().Add(8, 0), style.Color)
	e.UI.Clipped(inner, func() { e.UI.Paragraph(text, inner, style) })
}
