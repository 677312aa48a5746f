package review

import (
	"cmp"
	"math"

	"ringscope/viz/internal/compute"
	"ringscope/viz/internal/review"
	"ringscope/viz/internal/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// Controls fills the side panel.
func (v *View) Controls(e *view.Env, col *ui.Column) {
	e.Heading(col, "Configuration")
	if e.Button(col.Next(e.RowHeight()+2), ui.Button{ID: "review.open", Label: "Open or paste a configuration…"}) {
		e.OpenFleet()
	}
	col.Gap(8)
	controls, r := e.RingControls(), e.Scenario.Ring
	controls.System(col)
	controls.Servers(col)
	if r.Accepts("k") {
		controls.Points(col)
	}
	if r.Accepts("bits") {
		controls.Width(col)
	}
	if r.Accepts("key-hash") {
		keyHashControls(e, col)
	}
	if r.Accepts("min-ring-size") {
		ringSizeControls(e, col)
	}
	col.Gap(8)
	e.Heading(col, "Change")
	v.changeControls(e, col)
	e.Heading(col, "Limits")
	limitControls(e, col)
	e.Heading(col, "Report")
	v.saver.controls(e, col, v.traffic.keys)
}

func keyHashControls(e *view.Env, col *ui.Column) {
	r, choice := e.Scenario.Ring, ui.Choice[string]{ID: "key-hash", Label: "Key hash"}
	for _, name := range []string{"fnv1a_64", "md5", "crc32a", "crc32"} {
		choice.Options = append(choice.Options, ui.Option[string]{Value: name, Label: name})
	}
	row := col.Next(e.RowHeight())
	ui.Select(e.Context, row.CutRight(132), cmp.Or(r.KeyHash, choice.Options[0].Value), choice, func(name string) {
		e.SetRing(e.Scenario.Ring.With(scenario.Settings{"key-hash": name}))
	})
	e.Label(choice.Label, row, e.Theme.Body())
	col.Gap(8)
	row = col.Next(e.RowHeight())
	if tag, entered := e.Field(row.CutRight(132), r.HashTag, ui.Field{ID: "hash-tag", Label: "Hash tag", Placeholder: "none, or {}"}); entered {
		e.SetRing(r.With(scenario.Settings{"hash-tag": tag}))
	}
	e.Label("Hash tag", row, e.Theme.Body())
	col.Gap(12)
}

func ringSizeControls(e *view.Env, col *ui.Column) {
	slider := func(id, label string) ui.Slider {
		return ui.Slider{ID: id, Label: label, Min: 1, Max: review.EnvoyLargestRing, Log: true, Stops: []float64{envoyMinimum}}
	}
	r := &e.Scenario.Ring
	least, most := cmp.Or(r.MinRingSize, envoyMinimum), cmp.Or(r.MaxRingSize, review.EnvoyLargestRing)
	// Envoy refuses a minimum above the maximum, so each pushes the other along.
	if ui.Slide(e.Context, col, &least, slider("min-ring-size", "Minimum ring size")) {
		if r.MinRingSize = least; most < least {
			r.MaxRingSize = least
		}
	}
	if ui.Slide(e.Context, col, &most, slider("max-ring-size", "Maximum ring size")) {
		if r.MaxRingSize = most; most < least {
			r.MinRingSize = most
		}
	}
}

// envoyMinimum is Envoy's default minimum_ring_size.
const envoyMinimum = 1024

func limitControls(e *view.Env, col *ui.Column) {
	limits := &e.Scenario.Review.Limits
	load := ui.Slider{ID: "max-load", Label: "Busiest at most", Min: 1, Max: scenario.HighestLoadLimit, Step: 0.01, Unit: "×"}
	limit(e, col, &limits.MaxLoad, load, 1, scenario.NoLoadLimit, 1.25)
	moved := ui.Slider{ID: "max-moved", Label: "Moved at most", Max: 100, Step: 0.1, Unit: "%"}
	limit(e, col, &limits.MaxMoved, moved, 100, scenario.NoMovedLimit, 0.1)
	col.Gap(6)
}

// limit adds a box that turns a limit on, at a usual value, and a field for it times scale.
func limit(e *view.Env, col *ui.Column, value *float64, s ui.Slider, scale, off, usual float64) {
	row := col.Next(e.RowHeight())
	box, on := row.CutRight(84), *value != off
	if e.Checkbox(row, s.ID+".on", s.Label, on) {
		if *value = usual; on {
			*value = off
		}
	}
	if *value == off {
		s.Shown = "none"
	}
	const precision = 1e9 // hides what scaling does to the last digits
	shown := math.Round(*value*scale*precision) / precision
	if typed := e.NumberField(box, shown, s, ui.Field{ID: s.ID}); typed != shown {
		*value = math.Round(typed/scale*precision) / precision
	}
	col.Gap(6)
}

func (v *View) changeControls(e *view.Env, col *ui.Column) {
	s := &e.Scenario
	if s.Reviewed() == s.Ring {
		if e.Button(col.Next(e.RowHeight()), ui.Button{ID: "change.try", Label: "Try a change in Migrate"}) {
			*s = s.WithChange("")
			*s = s.WithChange(s.TargetChange())
			s.Camera.View = "migrate"
		}
		col.Gap(12)
		return
	}
	view.Await(e, &v.change, compute.Describe{From: s.Ring, To: s.Reviewed()})
	if v.change.Result != nil {
		e.Prose(col, "In v2, "+v.change.Result.Text+".", e.Theme.Note())
		col.Gap(8)
	}
	row := col.Next(e.RowHeight())
	if e.Button(row.Column(0, 2, 8), ui.Button{ID: "change.edit", Label: "Edit in Migrate"}) {
		s.Camera.View = "migrate"
	}
	if e.Button(row.Column(1, 2, 8), ui.Button{ID: "change.drop", Label: "Drop it"}) {
		*s = s.WithChange("")
	}
	col.Gap(12)
}
