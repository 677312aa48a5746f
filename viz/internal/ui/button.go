package ui

import (
	"cmp"

	"ringscope/viz/internal/draw/shape"
)

// Corner is the radius of buttons and fields.
const Corner = 7

// A Button describes a push button.
type Button struct {
	ID    string
	Label string
	// Icon is drawn in place of Label, which becomes the tip.
	Icon     Icon
	Tip      string
	Primary  bool
	Quiet    bool // no border until it is hovered
	On       bool // drawn as selected
	Disabled string
	SkipTab  bool
	// Once takes a double click as one click. Set it where the first click puts another button under the pointer.
	Once bool
}

func (c *Context) buttonStyle() shape.Style { return c.Theme.Body().Sized(13).Centered() }

// ButtonWidth returns the width that a button with a label needs.
func (c *Context) ButtonWidth(label string) float64 {
	return max(float64(int(c.buttonStyle().Strong().Width(label)))+22, c.RowHeight())
}

// Button draws b in r and reports whether it was clicked.
func (c *Context) Button(r shape.Rect, b Button) bool {
	defer c.screenOnlyFrom(len(c.Shapes))
	t := c.Theme
	state := c.Interact(Control{ID: b.ID, Role: RoleButton, Label: b.Label, Rect: r, On: b.On, Disabled: b.Disabled, SkipTab: b.SkipTab})
	fill, border, style := t.Card, t.Rule, c.buttonStyle()
	switch {
	case b.Disabled != "":
		style.Color = t.Grey
	case b.Primary:
		fill, border, style = t.Accent, t.Accent, style.In(t.OnAccent).Strong()
	case b.On:
		fill, border, style = t.Tint(t.Accent), t.Accent, style.In(t.Accent).Strong()
	case b.Quiet && !state.Hovered:
		style.Color = t.Muted
	}
	if state.Held {
		fill = fill.Mix(t.Ink, 0.12)
	} else if state.Hovered {
		fill = fill.Mix(t.Ink, 0.05)
	}
	if !b.Quiet || b.On || state.Hovered {
		c.Panel(r, Corner, fill, border)
	}
	if b.Icon != nil {
		b.Icon(&c.Canvas, r.Center(), style.Color)
		b.Tip = cmp.Or(b.Tip, b.Label)
	} else {
		c.Label(b.Label, r.Inset(4, 0), style)
	}
	c.FocusRing(state, r, Corner)
	if b.Tip != "" && !state.Held && (state.Hovered || c.KeyboardOn(state)) {
		c.Tip(r, b.Tip)
	}
	repeated := b.Once && state.Held && c.pointer.clicks > 1
	return state.Clicked && !repeated
}

// Checkbox draws a box with a label and reports whether it was toggled.
func (c *Context) Checkbox(r shape.Rect, id, label string, on bool) bool {
	defer c.screenOnlyFrom(len(c.Shapes))
	t := c.Theme
	state := c.Interact(Control{ID: id, Role: RoleCheck, Label: label, Rect: r, On: on})
	box := shape.Around(r.CutLeft(18).Center(), 18, 18)
	if on {
		c.Fill(box, 5, t.Accent)
		IconCheck(&c.Canvas, box.Center(), t.OnAccent)
	} else {
		c.Panel(box, 5, t.Card, t.Muted)
	}
	c.FocusRing(state, box, 5)
	r.CutLeft(8)
	c.Label(label, r, t.Body())
	return state.Clicked
}
