package view

import (
	"cmp"

	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
)

// SystemSettings adds the settings that only twemproxy or Envoy has.
func (c RingControls) SystemSettings(col *ui.Column) {
	if c.Ring.Accepts("key-hash") {
		c.keyHash(col)
	}
	if c.Ring.Accepts("min-ring-size") {
		c.ringSizes(col)
	}
}

func (c RingControls) keyHash(col *ui.Column) {
	const fieldW = 132
	choice := ui.Choice[string]{ID: c.ID + "key-hash", Label: c.Prefix + "Key hash"}
	for _, name := range []string{"fnv1a_64", "md5", "crc32a", "crc32"} {
		choice.Options = append(choice.Options, ui.Option[string]{Value: name, Label: name})
	}
	row := col.Next(c.RowHeight())
	ui.Select(c.Context, row.CutRight(fieldW), cmp.Or(c.Ring.KeyHash, choice.Options[0].Value), choice, func(name string) {
		c.Set(c.Ring.With(scenario.Settings{"key-hash": name}))
	})
	c.Label(choice.Label, row, c.Theme.Body())
	col.Gap(8)

	row = col.Next(c.RowHeight())
	field := ui.Field{ID: c.ID + "hash-tag", Label: c.Prefix + "Hash tag", Placeholder: "none, or {}"}
	if tag, entered := c.Field(row.CutRight(fieldW), c.Ring.HashTag, field); entered {
		c.Set(c.Ring.With(scenario.Settings{"hash-tag": tag}))
	}
	c.Label(field.Label, row, c.Theme.Body())
	col.Gap(12)
}

func (c RingControls) ringSizes(col *ui.Column) {
	slider := func(id, label string) ui.Slider {
		return ui.Slider{ID: c.ID + id, Label: c.Prefix + label, Min: 1, Max: fleet.EnvoyMaxRingSize, Log: true, Stops: []float64{fleet.EnvoyMinRingSize}}
	}
	r := c.Ring
	least, most := r.RingSizes()
	// Envoy refuses a minimum above the maximum, so each pushes the other along.
	if ui.Slide(c.Context, col, &least, slider("min-ring-size", "Min. ring size")) {
		if r.MinRingSize = least; most < least {
			r.MaxRingSize = least
		}
	}
	if ui.Slide(c.Context, col, &most, slider("max-ring-size", "Max. ring size")) {
		if r.MaxRingSize = most; most < least {
			r.MinRingSize = most
		}
	}
}
