package explore

import (
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// presets fills a row with the list of example rings.
func presets(e *view.Env, row shape.Rect) {
	choice := ui.Choice[int]{ID: "presets", Label: "Try an example…"}
	current := slices.IndexFunc(scenario.Presets, func(p scenario.Preset) bool { return p.Ring == e.Scenario.Ring })
	for i, p := range scenario.Presets {
		choice.Options = append(choice.Options, ui.Option[int]{Value: i, Label: "Example: " + p.Title})
	}
	ui.Select(e.UI, row, current, choice, func(i int) { e.Scenario = e.Scenario.With(scenario.Presets[i]) })
	if current >= 0 && e.UI.Over(row) && !e.UI.Touch {
		e.UI.Tip(row, scenario.Presets[current].Story)
	}
}
