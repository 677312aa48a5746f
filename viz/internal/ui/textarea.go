package ui

import (
	"slices"
	"sort"
	"strconv"

	"ringscope/viz/internal/draw/shape"
)

// A TextArea is many lines of text to edit.
type TextArea struct {
	ID, Label   string
	Placeholder string

	history textHistory
	// showCaret scrolls to the caret in the next pass.
	showCaret bool
	editor    editor
	starts    []int // of each line
}

// SetText replaces what the area holds, and leaves nothing to undo.
func (a *TextArea) SetText(text string) {
	a.Replace(text)
	a.history = textHistory{}
}

// Replace replaces what the area holds, as an edit that can be undone.
func (a *TextArea) Replace(text string) {
	before := a.editor.text
	a.editor = editor{id: a.ID, multiline: true}
	a.editor.replaceSelection(text)
	a.editor.moveTo(0, false)
	a.history.record(before, a.editor.text)
	a.findLines(&a.editor)
}

// CanUndo reports whether the text has been edited since SetText.
func (a *TextArea) CanUndo() bool { return len(a.history.past) > 0 }

// CanRedo reports whether there is an edit to redo.
func (a *TextArea) CanRedo() bool { return len(a.history.future) > 0 }

// Undo reverses the last edit, if there is one.
func (a *TextArea) Undo() { a.step(&a.history.past, &a.history.future) }

// Redo repeats the edit that Undo reversed, if there is one.
func (a *TextArea) Redo() { a.step(&a.history.future, &a.history.past) }

func (a *TextArea) step(from, to *[]textEdit) {
	a.history.step(&a.editor, from, to)
	a.findLines(&a.editor)
	a.showCaret = true
}

// typeIn gives the event of this pass to the area, whose editor is c.editor.
func (c *Context) typeIn(a *TextArea) {
	e, event := &c.editor, c.Event()
	if event.Kind != KeyPress && event.Kind != Paste && event.Kind != TextEdited {
		return
	}
	before := slices.Clone(e.text)
	if !e.handle(event, c.Copy) {
		return
	}
	c.Consume()
	if a.showCaret = true; e.changed {
		c.Entered = true
		a.history.record(before, e.text)
		a.findLines(e)
	}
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
	if state.Focused {
		c.typeIn(a)
	}
	if a.showCaret {
		a.showCaret = false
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
		if len(e.text) == 0 {
			c.Label(a.Placeholder, row.Inset(4, 0), style.In(t.Muted))
		}
		if y := c.Pointer().Y; state.Held && y >= row.Y && (y < row.Bottom() || i == len(a.starts)-1) {
			e.pointAt(start+runeAt(e.text[start:end], c.Pointer().X-left, style), c.pointer.clicks, state.Pressed)
		}
		c.Clipped(row, func() {
			if at := shape.Pt(left, row.Center().Y); state.Focused {
				c.drawEditedLine(start, end, at, style)
			} else {
				c.Text(expandTabs(e.text[start:end]...), at, style) // a caret would invite typing
			}
		})
	})
	a.editor = *e
	if state.Focused {
		c.Outline(r, Corner, 2, t.Accent)
	} else if c.editor = outer; outer.id == a.ID {
		c.editor = editor{}
	}
}
