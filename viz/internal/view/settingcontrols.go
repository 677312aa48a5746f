package view

import (
	"cmp"
	"slices"
	"strconv"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
)

// commonSettings have controls of their own for every system, so SystemSettings skips them.
var commonSettings = []string{ring.SettingK, ring.SettingBits, ring.SettingSeed, ring.SettingTies, ring.SettingDirection, ring.SettingMoves}

// SystemSettings adds a control for each setting that is particular to the ring's system.
func (c RingControls) SystemSettings(col *ui.Column) {
	for _, key := range c.Ring.Info().Settings {
		switch s, _ := c.Ring.System.Setting(key); {
		case slices.Contains(commonSettings, key):
		case s.Type == ring.Number:
			c.number(col, s, c.Ring.Number(key), c.slider(s))
		case s.Type == ring.Toggle:
			on := c.Ring.Value(key) == "true"
			if c.UI.Checkbox(col.Next(c.UI.RowHeight()), c.ID+key, s.Label, on) {
				*c.Ring = c.Ring.WithValue(key, strconv.FormatBool(!on))
			}
			col.Gap(4)
		default:
			c.labelled(col, s)
		}
	}
}

// Points adds the slider for k.
func (c RingControls) Points(col *ui.Column) {
	s, _ := c.Ring.System.Setting(ring.SettingK)
	slider := c.slider(s)
	slider.Ticks = []float64{slider.Min, slider.Stops[0], 1e4, slider.Max}
	if c.Prefix != "" {
		slider.Label = c.Prefix + "Points k"
	}
	if c.Ring.PointsPerWeight() == 0 {
		slider.Shown = "–"
	}
	c.number(col, s, c.Ring.PointsPerWeight(), slider)
}

// Width adds the slider for the hash width.
func (c RingControls) Width(col *ui.Column) {
	s, _ := c.Ring.System.Setting(ring.SettingBits)
	slider := c.slider(s)
	slider.Ticks = []float64{4, 16, 32, 64}
	c.number(col, s, c.Ring.HashBits(), slider)
}

// Ties adds the choice of tie rule.
func (c RingControls) Ties(col *ui.Column) { c.segments(col, ring.SettingTies) }

// Direction adds the choice of lookup direction.
func (c RingControls) Direction(col *ui.Column) { c.segments(col, ring.SettingDirection) }

// slider describes a setting's slider. A wide range is logarithmic, and snaps to the default.
func (c RingControls) slider(s ring.Setting) ui.Slider {
	const wideRange = 1000
	slider := ui.Slider{ID: c.ID + s.Key, Label: c.Prefix + s.Label, Min: float64(s.Min), Max: float64(s.Max), Fixed: c.Ring.System.WhyFixed(s.Key)}
	if s.Unit != "" {
		slider.Unit = " " + s.Unit
	}
	if defaultValue, _ := strconv.ParseFloat(s.Default, 64); s.Max > wideRange {
		slider.Log, slider.Stops = true, []float64{defaultValue}
	}
	return slider
}

func (c RingControls) number(col *ui.Column, s ring.Setting, value int, slider ui.Slider) {
	if !ui.Slide(c.UI, col, &value, slider) {
		return
	}
	r := c.Ring.WithNumber(s.Key, value)
	// The engine refuses a minimum above its maximum, so move the other limit too.
	for _, other := range ring.Settings() {
		if other.Key == s.AtMost && r.Number(other.Key) < value || other.AtMost == s.Key && r.Number(other.Key) > value {
			r = r.WithNumber(other.Key, value)
		}
	}
	*c.Ring = r
}

func (c RingControls) choice(s ring.Setting) ui.Choice[string] {
	choice := ui.Choice[string]{ID: c.ID + s.Key, Label: c.Prefix + s.Label}
	for _, each := range s.Choices {
		choice.Options = append(choice.Options, ui.Option[string]{Value: each.Value, Label: cmp.Or(each.Label, each.Value)})
	}
	return choice
}

func (c RingControls) segments(col *ui.Column, key string) {
	s, accepted := c.Ring.System.Setting(key)
	c.UI.Label(s.Label, col.Next(24), c.UI.Theme.Body())
	if value := c.Ring.Value(key); !accepted {
		col.Gap(-4)
		c.UI.FixedNote(col, c.Ring.System.WhyFixed(key))
	} else if ui.Segments(c.UI, col.Next(c.UI.RowHeight()), &value, c.choice(s)) {
		*c.Ring = c.Ring.WithValue(key, value)
	}
	col.Gap(8)
}

// labelled adds a menu or a text field, with its label at the left.
func (c RingControls) labelled(col *ui.Column, s ring.Setting) {
	const fieldW = 132
	row := col.Next(c.UI.RowHeight())
	set := func(value string) { c.Set(c.Ring.With(scenario.Settings{s.Key: value})) }
	field := ui.Field{ID: c.ID + s.Key, Label: c.Prefix + s.Label, Placeholder: "none, or " + s.Example}
	if s.Type == ring.OneOf {
		ui.Select(c.UI, row.CutRight(fieldW), c.Ring.Value(s.Key), c.choice(s), set)
	} else if text, entered := c.UI.Field(row.CutRight(fieldW), c.Ring.Value(s.Key), field); entered {
		set(text)
	}
	c.UI.Label(field.Label, row, c.UI.Theme.Body())
	col.Gap(10)
}
