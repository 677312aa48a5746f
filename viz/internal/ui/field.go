package ui

import (
	"strings"

	"ringscope/viz/internal/draw/shape"
)

// A Field is one line of text to type in.
type Field struct {
	ID          string
	Label       string
	Placeholder string
	// Live reports every keystroke, not only Enter and leaving the field.
	Live bool
	// Numeric aligns it to the right, and a click selects it whole.
	Numeric  bool
	Plain    bool // no border until it is used
	Disabled string
	SkipTab  bool
}

// Field shows value in r. When the user has entered other text, it returns that and true.
func (c *Context) Field(r shape.Rect, value string, f Field) (string, bool) {
	t := c.Theme
	state := c.Interact(Control{ID: f.ID, Role: RoleField, Label: f.Label, Value: value, Rect: r, Disabled: f.Disabled, SkipTab: f.SkipTab})
	style, inner := t.Body(), r.Inset(10, 0)
	if f.Numeric {
		style = style.Strong().RightAligned()
	}
	if f.Plain {
		style, inner = style.Centered(), r.Inset(2, 0)
	}
	if state.Hovered {
		c.Cursor = CursorText
	}
	entered, done := c.edit(state, value, f)
	c.Entered = c.Entered || done
	frame := len(c.Shapes)
	switch {
	case c.editor.id == f.ID:
		c.Fill(r, Corner, t.Card)
		c.Outline(r, Corner, 2, t.Accent)
		c.screenOnlyFrom(frame)
		c.drawEditor(inner, style, state, f)
		return entered, done
	case f.Disabled != "":
		c.Fill(r, Corner, t.Well)
		style.Color = t.Muted
		c.FocusRing(state, r, Corner)
	case state.Hovered:
		c.Panel(r, Corner, t.Card, t.Grey)
	case !f.Plain:
		c.Panel(r, Corner, t.Card, t.Rule)
	}
	c.screenOnlyFrom(frame) // an export keeps the value
	if value == "" {
		defer c.screenOnlyFrom(frame)
		value, style.Color = f.Placeholder, t.Muted
	}
	if style = style.Shrunk(value, inner.W); f.Numeric && style.Width(value) > inner.W {
		inner = r.Inset(3, 0)
	}
	c.Label(value, inner, style)
	return entered, done
}

// edit runs the editor for a field, and returns text that the user has entered.
func (c *Context) edit(state Response, value string, f Field) (string, bool) {
	e := &c.editor
	if e.id == f.ID && !state.Focused {
		text, changed := e.commit()
		*e = editor{}
		c.Redraw()
		return text, changed
	}
	if !state.Focused || f.Disabled != "" {
		return "", false
	}
	if e.id != "" && e.id != f.ID {
		c.Redraw() // the field being left comes later in the pass, and must finish first
		return "", false
	}
	// Until the user types, the text follows the value, which undo or a slider may change.
	if e.id == "" || !e.changed && string(e.text) != value {
		*e = editor{id: f.ID, text: []rune(value), numeric: f.Numeric}
		e.selectAll()
	}
	switch {
	case c.Key("Escape"):
		*e, c.focus.id = editor{}, ""
	case e.changed && c.Key(UndoChords...):
		e.changed = false // the text follows the value again
	case c.Key("Enter"):
		e.selectAll()
		fallthrough
	case c.event.Kind == Commit:
		e.typing = false
		return e.commit()
	case e.handle(c.Event(), c.Copy):
		c.Consume()
		if f.Live && e.changed {
			e.typing = true
			return e.commit()
		}
	}
	return "", false
}

// runeAt returns the caret position in line that is nearest to x.
func runeAt(line []rune, x float64, style shape.Style) int {
	i := 0
	for cluster := range shape.Clusters(string(line)) {
		runes := []rune(cluster)
		w := style.Width(expandTabs(runes...))
		if x < w/2 {
			return i
		}
		x, i = x-w, i+len(runes)
	}
	return len(line)
}

func expandTabs(runes ...rune) string { return strings.ReplaceAll(string(runes), "\t", "      ") }

func (c *Context) drawEditor(inner shape.Rect, style shape.Style, state Response, f Field) {
	e := &c.editor
	width, caretX := style.Width(string(e.text)), style.Width(string(e.text[:e.caret]))
	e.scrollX = shape.Clamp(shape.Clamp(e.scrollX, caretX-inner.W, caretX), 0, width-inner.W)
	left := inner.X + max(inner.W-width, 0)*float64(style.Align)/2 - e.scrollX
	if state.Held && (!f.Numeric || c.Dragged()) {
		e.pointAt(runeAt(e.text, c.Pointer().X-left, style), c.pointer.clicks, state.Pressed)
	}
	c.Clipped(inner.Inset(-2, 0), func() { c.drawEditedLine(0, len(e.text), shape.Pt(left, inner.Center().Y), style) })
}

// drawEditedLine draws the editor's text from start to end, with selection and caret.
func (c *Context) drawEditedLine(start, end int, at shape.Point, style shape.Style) {
	e := &c.editor
	style.Align = shape.Left
	x := func(i int) float64 { return at.X + style.Width(expandTabs(e.text[start:min(max(i, start), end)]...)) }
	from, to := e.selection()
	c.ScreenOnly(func() { c.Fill(shape.Box(x(from), at.Y-9, x(to)-x(from), 18), 2, c.Theme.Accent.Alpha(0.22)) })
	c.Text(expandTabs(e.text[start:end]...), at, style)
	if from == to && start <= e.caret && e.caret <= end {
		c.ScreenOnly(func() { c.Fill(shape.Box(x(e.caret)-0.5, at.Y-9, 1.5, 18), 0, c.Theme.Ink) })
	}
}
