package view

import (
	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
)

// RingControls edits one ring. Each method adds one control to a column.
type RingControls struct {
	*Env
	Ring *scenario.Ring
	// ID starts the controls' IDs and Prefix their labels, where a view has two rings.
	ID, Prefix string
}

// RingControls returns the controls of the scenario's ring.
func (e *Env) RingControls() RingControls { return RingControls{Env: e, Ring: &e.Scenario.Ring} }

// Set makes r the ring, unless err or the engine has something against it,
// which is then shown. It reports whether it did.
func (c RingControls) Set(r scenario.Ring, err error) bool {
	if err == nil {
		err = r.Check()
	}
	if err != nil {
		c.Fail(err)
		return false
	}
	*c.Ring = r
	return true
}

// System adds the choice of system.
func (c RingControls) System(col *ui.Column) {
	choice := ui.Choice[ring.System]{ID: c.ID + "system", Label: c.Prefix + "System"}
	for _, info := range ring.Systems() {
		choice.Options = append(choice.Options, ui.Option[ring.System]{Value: info.System, Label: info.Title})
	}
	ui.Select(c.Context, col.Next(c.RowHeight()+2), c.Ring.System, choice, func(system ring.System) {
		c.Set(c.Ring.WithSystem(system), nil)
	})
	col.Gap(12)
}

// Servers adds the slider for N.
func (c RingControls) Servers(col *ui.Column) {
	n := c.Ring.N
	if ui.Slide(c.Context, col, &n, ui.Slider{
		ID: c.ID + "n", Label: c.Prefix + "Servers N", Min: 1, Max: ring.MaxServers, Log: true,
		Stops: []float64{100, 2048}, Ticks: []float64{1, 100, ring.MaxServers},
	}) {
		// The list as it was when the drag began, so that dragging back restores it.
		if !c.Gesture() || c.resizing.ring != c.Ring || c.resizing.last != *c.Ring {
			c.resizing.ring, c.resizing.from = c.Ring, *c.Ring
		}
		*c.Ring = c.resizing.from.Resized(n)
		c.resizing.last = *c.Ring
	}
}

// Points adds the slider for k.
func (c RingControls) Points(col *ui.Column) {
	label := "Points per weight k"
	if c.Prefix != "" {
		label = c.Prefix + "Points k"
	}
	slider := ui.Slider{
		ID: c.ID + "k", Label: label, Min: 1, Max: scenario.MaxK, Log: true,
		Stops: []float64{160}, Ticks: []float64{1, 160, 1e4, scenario.MaxK}, Fixed: c.Ring.WhyFixed("k"),
	}
	if c.Ring.PointsPerWeight() == 0 {
		slider.Shown = "–"
	}
	k := c.Ring.PointsPerWeight()
	if ui.Slide(c.Context, col, &k, slider) {
		c.Ring.K = k
	}
}

// Width adds the slider for the hash width.
func (c RingControls) Width(col *ui.Column) {
	bits := c.Ring.HashBits()
	if ui.Slide(c.Context, col, &bits, ui.Slider{
		ID: c.ID + "bits", Label: c.Prefix + "Hash width", Min: scenario.MinBits, Max: scenario.MaxBits, Unit: " bits",
		Ticks: []float64{4, 16, 32, 64}, Fixed: c.Ring.WhyFixed("bits"),
	}) {
		c.Ring.Bits = bits
	}
}

// Ties adds the choice of tie rule.
func (c RingControls) Ties(col *ui.Column) {
	ringChoice(c, col, "ties", "A shared point goes to", &c.Ring.Ties,
		ui.Option[ring.Ties]{Value: ring.TiesFirst, Label: "First listed"}, ui.Option[ring.Ties]{Value: ring.TiesFair, Label: "Any, fairly"})
}

// Direction adds the choice of the way that keys walk.
func (c RingControls) Direction(col *ui.Column) {
	ringChoice(c, col, "direction", "A key goes to", &c.Ring.Direction,
		ui.Option[ring.Direction]{Value: ring.Next, Label: "Next point"}, ui.Option[ring.Direction]{Value: ring.Previous, Label: "Previous point"})
}

func ringChoice[T comparable](c RingControls, col *ui.Column, key, label string, value *T, options ...ui.Option[T]) {
	c.Label(label, col.Next(24), c.Theme.Body())
	if why := c.Ring.WhyFixed(key); why != "" {
		col.Gap(-4)
		c.FixedNote(col, why)
	} else {
		ui.Segments(c.Context, col.Next(c.RowHeight()), value, ui.Choice[T]{ID: c.ID + key, Label: label, Options: options})
	}
	col.Gap(8)
}

// WeightSlider describes a slider for a weight.
func WeightSlider(id, label string, value int) ui.Slider {
	// A fleet file may hold more than the slider usually reaches.
	return ui.Slider{ID: id, Label: label, Min: 1, Max: max(10_000, float64(value)), Log: true, Stops: []float64{625}}
}

// Weight adds the slider for the weight of every server, or of the light tier.
func (c RingControls) Weight(col *ui.Column, label string) {
	slider := WeightSlider(c.ID+"weight", c.Prefix+label, c.Ring.Weight)
	if c.Ring.Weights == scenario.Own {
		slider.Fixed, slider.Shown = "each of the "+format.Plural(c.Ring.N, "server")+" has its own weight", "–"
	}
	ui.Slide(c.Context, col, &c.Ring.Weight, slider)
}

// Weights adds the choice of where weights come from, and the sliders for it.
func (c RingControls) Weights(col *ui.Column) {
	weights := c.Ring.Weights
	if ui.Segments(c.Context, col.Next(c.RowHeight()), &weights, ui.Choice[scenario.Weights]{
		ID: c.ID + "weights", Label: c.Prefix + "Weights",
		Options: []ui.Option[scenario.Weights]{
			{Value: scenario.Equal, Label: "Equal"}, {Value: scenario.Tiers, Label: "Two tiers"}, {Value: scenario.Own, Label: "Custom"},
		},
	}) {
		*c.Ring = c.Ring.WithWeights(weights)
	}
	col.Gap(8)
	switch c.Ring.Weights {
	case scenario.Equal:
		c.Weight(col, "Weight of each")
	case scenario.Tiers:
		ui.Slide(c.Context, col, &c.Ring.HeavyPercent, ui.Slider{ID: c.ID + "heavy", Label: c.Prefix + "Heavy servers", Max: 100, Unit: "%"})
		ui.Slide(c.Context, col, &c.Ring.HeavyWeight, WeightSlider(c.ID+"heavy-weight", c.Prefix+"Heavy weight", c.Ring.HeavyWeight))
		c.Weight(col, "Light weight")
	}
}
