package ui

import (
	"sort"
	"strconv"

	"ringscope/viz/internal/draw/shape"
)

// A TextArea is many lines of text to edit.
type TextArea struct {
	ID, Label string

	editor editor
	starts []int // of each line
}

// SetText replaces what the area holds.
func (a *TextArea) SetText(text string) {
	a.editor = editor{id: a.ID, multiline: true}
	a.editor.replaceSelection(text)
	a.editor.moveTo(0, false)
	a.findLines(&a.editor)
}

// Text returns what the area holds.
func (a *TextArea) Text() string { return string(a.editor.text) }

func (a *TextArea) findLines(e *editor) {
	a.starts = append(a.starts[:0], 0)
	for i, r := range e.text {
		if r == '\n' {
			a.starts = append(a.starts, i+1)
		}
	}
	e.changed = false
}

// TextArea draws a in r, with line numbers, since error messages refer to them.
func (c *Context) TextArea(r shape.Rect, a *TextArea) {
	const lineH, gutter = 20, 52
	t, inner, list := c.Theme, r.Inset(2, 6), a.ID+".lines"
	state := c.Interact(Control{ID: a.ID, Role: RoleField, Label: a.Label, Rect: shape.Box(r.X, r.Y, r.W-12, r.H)})
	if state.Hovered {
		c.Cursor = CursorText
	}
	// The host and drawEditedLine read c.editor, so the area's editor takes its place while focused or drawn.
	outer := c.editor
	c.editor = a.editor
	e := &c.editor
	if state.Focused && e.handle(c.Event(), c.Copy) {
		c.Consume()
		if e.changed {
			a.findLines(e)
		}
		c.ShowRow(list, sort.SearchInts(a.starts, e.caret+1)-1, lineH, inner.H)
	}
	c.Panel(r, Corner, t.Card, t.Rule)
	style := t.Body().Sized(13)
	caretX := style.Width(expandTabs(e.text[e.lineStart(e.caret):e.caret]...))
	e.scrollX = shape.Clamp(e.scrollX, max(caretX-(inner.W-gutter-24), 0), caretX)
	c.List(list, inner, len(a.starts), lineH, func(i int, row shape.Rect) {
		start := a.starts[i]
		end := e.lineEnd(start)
		c.Label(strconv.Itoa(i+1), row.CutLeft(gutter).Inset(5, 0), t.Small().RightAligned())
		left := row.X + 4 - e.scrollX
		if y := c.Pointer().Y; state.Held && y >= row.Y && (y < row.Bottom() || i == len(a.starts)-1) {
			e.moveTo(start+runeAt(e.text[start:end], c.Pointer().X-left, style), !state.Pressed)
		}
		c.Clipped(row, func() { c.drawEditedLine(start, end, shape.Pt(left, row.Center().Y), style) })
	})
	a.editor = *e
	if state.Focused {
		c.Outline(r, Corner, 2, t.Accent)
	} else if c.editor = outer; outer.id == a.ID {
		c.editor = editor{}
	}
}
