package ui

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
)

// A Slider sets a number, by dragging and by typing.
type Slider struct {
	ID, Label string
	Min, Max  float64
	// Step is the smallest change; zero means 1.
	Step float64
	// Log makes the scale logarithmic; dragging then keeps two significant digits.
	Log bool
	// Stops are values that a drag snaps to when it comes near.
	Stops []float64
	// Ticks are values labelled under the track.
	Ticks []float64
	// Unit follows the number in the field: " bits", "%".
	Unit string
	// Fixed holds the reason why the value cannot change, shown in place of the track.
	Fixed string
	// Shown replaces the number in the field, for a value that is Fixed.
	Shown string
}

// Slide adds s to a column, and reports whether *value changed.
func Slide[T ~int | ~float64](c *Context, col *Column, value *T, s Slider) bool {
	s.Step = cmp.Or(s.Step, 1)
	old := float64(*value)
	row := col.Next(c.SmallRowHeight())
	box := row.CutRight(max(96, c.Theme.Body().Strong().Width(s.text(s.Max))+22))
	row.CutRight(6)
	c.Label(s.Label, row, c.Theme.Body().Shrunk(s.Label, row.W))
	v := c.NumberField(box, old, s, Field{ID: s.ID + ".field", Disabled: s.Fixed})
	if s.Fixed != "" {
		c.FixedNote(col, s.Fixed)
	} else {
		v = c.sliderTrack(col, v, s)
	}
	col.Gap(8)
	*value = T(v)
	return v != old
}

// FixedNote adds the reason why the control above it cannot change.
func (c *Context) FixedNote(col *Column, reason string) {
	col.Gap(4)
	IconLock(&c.Canvas, shape.Pt(col.X+5, col.Y+8), c.Theme.Muted)
	indented := Column{col.X + 16, col.Y, col.W - 16}
	c.Prose(&indented, reason, c.Theme.Small())
	col.Y = indented.Y + 4
}

func (s Slider) text(v float64) string {
	if s.Step >= 1 {
		return format.Count(int64(math.Round(v))) + s.Unit
	}
	return strconv.FormatFloat(v, 'f', -1, 64) + s.Unit
}

var suffixFactors = map[byte]float64{'k': 1e3, 'K': 1e3, 'm': 1e6, 'M': 1e6}

// timesSign accepts what people type for ×, which no keyboard has.
var timesSign = strings.NewReplacer("x", "×", "X", "×", "*", "×")

// Parse reads a typed value, which may have separators, the unit, or k or M.
func (s Slider) Parse(text string) (float64, error) {
	number := strings.TrimSpace(strings.TrimSuffix(timesSign.Replace(strings.TrimSpace(text)), timesSign.Replace(strings.TrimSpace(s.Unit))))
	factor := 1.0
	if last := len(number) - 1; last >= 0 && suffixFactors[number[last]] > 0 {
		number, factor = number[:last], suffixFactors[number[last]]
	}
	// A comma is a thousands separator only before three digits: "1,5" is not 15.
	groups := strings.Split(strings.ReplaceAll(number, " ", ""), ",")
	v, err := strconv.ParseFloat(strings.Join(groups, ""), 64)
	for _, group := range groups[1:] {
		if whole, _, _ := strings.Cut(group, "."); len(whole) != 3 {
			return 0, fmt.Errorf("%s: write %q with a decimal point, not a comma", s.Label, text)
		}
	}
	v = math.Round(v*factor*1e6) / 1e6
	switch {
	case err != nil || math.IsNaN(v):
		return 0, fmt.Errorf("%s: %q is not a number", s.Label, text)
	case v < s.Min || v > s.Max:
		return 0, fmt.Errorf("%s: %s is not between %s and %s", s.Label, strings.TrimSpace(text), s.text(s.Min), s.text(s.Max))
	case s.Step >= 1 && v != math.Round(v):
		return 0, fmt.Errorf("%s: %s is not a whole number", s.Label, strings.TrimSpace(text))
	}
	return v, nil
}

// NumberField shows value in r as a field with the limits of s, and returns the new value.
func (c *Context) NumberField(r shape.Rect, value float64, s Slider, f Field) float64 {
	s.Step = cmp.Or(s.Step, 1)
	f.Label, f.Numeric = s.Label, true
	text, entered := c.Field(r, cmp.Or(s.Shown, s.text(value)), f)
	if !entered {
		return value
	}
	v, err := s.Parse(text)
	if err != nil {
		c.Problem = err.Error()
		return value
	}
	return v
}

// position returns where a value lies along the track, from 0 to 1.
func (s Slider) position(v float64) float64 {
	if s.Max <= s.Min {
		return 0
	}
	v = shape.Clamp(v, s.Min, s.Max)
	if s.Log {
		return math.Log(v/s.Min) / math.Log(s.Max/s.Min)
	}
	return (v - s.Min) / (s.Max - s.Min)
}

// valueAt is the inverse of position, rounded to a step, or to a stop within nearStop.
func (s Slider) valueAt(position, nearStop float64) float64 {
	if position >= 1 {
		return s.Max
	}
	for _, stop := range s.Stops {
		if math.Abs(s.position(stop)-position) <= nearStop {
			return stop
		}
	}
	if s.Log {
		v := s.Min * math.Pow(s.Max/s.Min, position)
		return s.snap(v, s.stepAt(v))
	}
	return s.snap(shape.Lerp(s.Min, s.Max, position), s.Step)
}

func (s Slider) stepAt(v float64) float64 {
	if !s.Log {
		return s.Step
	}
	return max(s.Step, math.Pow(10, math.Floor(math.Log10(v)+1e-9)-1))
}

func (s Slider) snap(v, step float64) float64 {
	return shape.Clamp(math.Round(math.Round(v/step)*step*1e6)/1e6, s.Min, s.Max)
}

func (c *Context) sliderKeys(v float64, s Slider) float64 {
	switch {
	case c.Key("ArrowRight", "ArrowUp"):
		return s.snap(v+s.stepAt(v), s.stepAt(v))
	case c.Key("ArrowLeft", "ArrowDown"):
		step := s.stepAt(v * 0.999)
		return s.snap(v-step, step)
	case c.Key("PageUp", "Shift+ArrowRight", "Shift+ArrowUp"):
		return s.valueAt(s.position(v)+0.1, 0.02)
	case c.Key("PageDown", "Shift+ArrowLeft", "Shift+ArrowDown"):
		return s.valueAt(s.position(v)-0.1, 0.02)
	case c.Key("Home"):
		return s.Min
	case c.Key("End"):
		return s.Max
	}
	return v
}

func (c *Context) sliderTrack(col *Column, v float64, s Slider) float64 {
	defer c.screenOnlyFrom(len(c.Shapes))
	const knob = 9
	t := c.Theme
	r := col.Next(c.RowHeight() - 8)
	if c.Touch {
		r.H += col.Next(8).H
	}
	state := c.Interact(Control{ID: s.ID, Role: RoleSlider, Label: s.Label, Value: s.text(v), Rect: r})
	left, width, y := r.X+knob, r.W-2*knob, r.Center().Y+1
	x := func(v float64) float64 { return left + width*s.position(v) }
	p := &c.pointer
	if state.Held && p.dragged && math.Abs(p.at.X-p.downAt.X) > math.Abs(p.at.Y-p.downAt.Y) {
		p.dragClaimed = true
	}
	// A touch changes nothing until it is known not to be a scroll. Nor does a press on the knob, until it moves.
	onKnob := math.Abs(p.downAt.X-x(v)) <= knob && p.at == p.downAt
	if state.Held && !onKnob && (!p.touch || p.dragClaimed || p.released) {
		v = s.valueAt((p.at.X-left)/width, 3/width)
	}
	if state.Focused {
		v = c.sliderKeys(v, s)
	}

	c.Fill(shape.Box(r.X, y-2, r.W, 4), 2, t.Rule)
	c.Fill(shape.Box(r.X, y-2, x(v)-r.X, 4), 2, t.Accent)
	for _, stop := range s.Stops {
		c.Fill(shape.Box(x(stop)-1, y-5, 2, 10), 1, t.Grey)
	}
	at := shape.Pt(x(v), y)
	if state.Hovered || state.Held {
		c.Cursor = CursorHand
		c.Dot(at, knob+4, t.Accent.Alpha(0.15))
	}
	c.Dot(at, knob, t.Accent)
	c.Dot(at, knob-2, t.Card)
	c.FocusRing(state, shape.Around(at, 2*knob, 2*knob), knob)

	if len(s.Ticks) > 0 {
		row := col.Next(14)
		for _, tick := range s.Ticks {
			label := format.Short(tick)
			if tick == s.Max && tick < 1e5 {
				label = format.Count(int64(tick))
			}
			half := t.Small().Width(label) / 2
			c.Text(label, shape.Pt(shape.Clamp(x(tick), row.X+half, row.Right()-half), row.Center().Y), t.Small().Centered())
		}
	}
	return v
}
