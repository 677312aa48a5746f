package shell

import (
	"ringscope/assets"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// OpenFleet shows the list of servers as text, with the other ways to load one.
func (a *App) OpenFleet() {
	e := a.Env
	area := &ui.TextArea{ID: "fleet.text", Label: "Servers"}
	area.SetText("")
	var serverList view.OneTimeJob[result.FleetText, result.Text]
	serverList.Start(e, result.FleetText{Ring: e.Scenario.Ring})
	e.UI.Focus("fleet.pick")
	a.showDialog("Servers", 680, func(col *ui.Column) {
		// Keep anything that the user entered before the list arrived.
		if list := serverList.Finished(e); list != nil && area.Text() == "" {
			area.SetText(list.Content)
		}
		a.fleetDialog(col, area)
	})
}

func (a *App) fleetDialog(col *ui.Column, area *ui.TextArea) {
	e := a.Env
	e.UI.Prose(col, "Edit or paste one “name weight” a line, spreadsheet cells, or an nginx, twemproxy or Envoy configuration. "+
		"A file can also be dropped anywhere on the app. Nothing leaves this machine.", e.UI.Theme.Note())
	col.Gap(12)
	row := col.Next(e.UI.RowHeight())
	if e.UI.Button(row.Column(0, 2, 8), ui.Button{ID: "fleet.pick", Label: "Choose a file…"}) {
		a.pickDocument()
	}
	examples := ui.Choice[int]{ID: "fleet.examples", Label: "Examples"}
	for i, example := range assets.Examples {
		examples.Options = append(examples.Options, ui.Option[int]{Value: i, Label: example.Title})
	}
	ui.Select(e.UI, row.Column(1, 2, 8), -1, examples, func(i int) {
		a.opened(assets.Examples[i].File, assets.Examples[i].Text)
		a.opening.example = &assets.Examples[i]
	})
	col.Gap(12)
	e.UI.TextArea(col.Next(min(320, e.UI.Screen.H*0.4)), area)
	col.Gap(12)
	row = col.Next(e.UI.RowHeight())
	if e.UI.Button(row.CutRight(160), ui.Button{ID: "fleet.use", Label: "Use these servers", Primary: true}) || e.UI.Key("Ctrl+Enter") {
		a.opened("", area.Text())
	}
	if event := e.UI.Event(); event.Kind == ui.Paste {
		area.SetText(event.Text)
		e.UI.Focus("fleet.use")
	}
	col.Gap(4)
}
