package shell

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ringscope/assets"
	"ringscope/viz/internal/compute"
	"ringscope/viz/internal/fleet"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
	"ringscope/viz/internal/view/lessons"
)

// An opening is a file or pasted text on its way through the readers.
type opening struct {
	slot compute.Slot[compute.Open, compute.Opened]
	job  compute.Open
	busy bool
	// example is set when the file is one of ours.
	example *assets.Example
	// use takes the next picked file in place of the readers.
	use func(name, content string)
}

// PickFile lets the user choose a file, and passes it to use.
func (a *App) PickFile(use func(name, content string)) { a.pick(fleet.MaxFileBytes, use) }

// maxKeyFileBytes holds a million long keys. The commands stream files of any size.
const maxKeyFileBytes = 96 << 20

// PickKeys is PickFile for a file of keys, which may be larger.
func (a *App) PickKeys(use func(name, content string)) { a.pick(maxKeyFileBytes, use) }

func (a *App) pickDocument() { a.PickFile(nil) }

func (a *App) pick(limitBytes int, use func(name, content string)) {
	a.opening.use = use
	if folder := a.host.Folder(); folder != "" {
		a.showPicker("Open", folder, "", func(path string) { a.host.Open(path, limitBytes) })
	} else {
		a.host.Open("", limitBytes)
	}
}

// opened takes a file that was picked or dropped, or text that was pasted.
func (a *App) opened(name, content string) {
	o := &a.opening
	if use := o.use; use != nil && name != "" {
		o.use = nil
		use(name, content)
		return
	}
	if strings.HasSuffix(strings.ToLower(name), ".lesson") {
		a.closeDialog()
		a.named("lessons").content.(*lessons.View).OpenFile(&a.Env, name, content)
		return
	}
	if scenario.IsLink(content) {
		a.OpenLink(content)
		return
	}
	o.job, o.busy, o.example = compute.Open{Name: name, Content: content, Serial: o.job.Serial + 1}, true, nil
	a.Env.Redraw()
}

func (a *App) finishOpening() {
	e, o := &a.Env, &a.opening
	if !o.busy {
		return
	}
	if view.Await(e, &o.slot, o.job); !o.slot.Fresh() {
		return
	}
	o.busy = false
	switch opened := o.slot.Result; {
	case o.slot.Err != nil:
		a.Fail(o.slot.Err)
	case opened.Scenario != nil:
		a.load(*opened.Scenario)
		a.closeDialog()
		a.Say("Opened " + cmp.Or(o.job.Name, "the scenario"))
	case len(opened.Pools) == 1:
		a.usePool(opened.Pools[0])
	default:
		a.showPools(opened.Pools)
	}
}

func (a *App) usePool(pool compute.FoundPool) {
	e, o := &a.Env, &a.opening
	next, err := e.Scenario.Ring.WithFile(pool.Settings)
	if o.example != nil {
		if next, err = scenario.DefaultRing().WithFile(pool.Settings); err == nil {
			next, err = next.With(o.example.Settings)
		}
		pool.Notes = append([]string{o.example.Story}, pool.Notes...)
	}
	if pool.Problem != "" {
		err = errors.New(pool.Problem)
	}
	if err == nil {
		err = next.Check()
	}
	source := cmp.Or(o.job.Name, "the text")
	if err != nil {
		a.Fail(fmt.Errorf("%s: %w", source, err))
		return
	}
	s := e.Scenario
	s.Ring, s.Camera.Selected = next, ""
	a.load(s)
	a.closeDialog()
	summary := fmt.Sprintf("%s from %s, on %s.", format.Plural(pool.Servers, "server"), source, next.Info().Title)
	if len(pool.Notes) == 0 {
		a.Say(summary)
		return
	}
	a.dialog = func() {
		e.Dialog("Fleet opened", 560, a.closeDialog, func(col *ui.Column) {
			e.Prose(col, summary, e.Theme.Body())
			col.Gap(8)
			e.Prose(col, strings.Join(pool.Notes[:min(len(pool.Notes), 40)], "\n"), e.Theme.Note())
		})
	}
}

// showPools lets the user choose among the pools of a file.
func (a *App) showPools(pools []compute.FoundPool) {
	e := &a.Env
	e.Focus("pool.0")
	a.dialog = func() {
		e.Dialog("Which pool of "+cmp.Or(a.opening.job.Name, "the text")+"?", 520, a.closeDialog, func(col *ui.Column) {
			for i, pool := range pools {
				button := ui.Button{ID: fmt.Sprint("pool.", i), Label: pool.Name + ", " + format.Plural(pool.Servers, "server")}
				if pool.Problem != "" {
					button.Label, button.Disabled = pool.Name, "This pool cannot be used"
				}
				if e.Button(col.Next(e.RowHeight()+4), button) {
					a.usePool(pool)
				}
				if col.Gap(4); pool.Problem != "" {
					e.Prose(col, pool.Problem, e.Theme.Small().In(e.Theme.Warning))
				}
				col.Gap(4)
			}
		})
	}
}

// OpenFleet shows the list of servers as text, with the other ways to load one.
func (a *App) OpenFleet() {
	e := &a.Env
	var listed compute.Slot[compute.FleetText, compute.Text]
	area := &ui.TextArea{ID: "fleet.text", Label: "Servers"}
	area.SetText("")
	job, filled := compute.FleetText{Ring: e.Scenario.Ring}, false
	e.Focus("fleet.pick")
	a.dialog = func() {
		if !filled {
			view.Await(e, &listed, job)
			if filled = listed.Fresh(); listed.Ready() != nil && area.Text() == "" {
				area.SetText(listed.Result.Content)
			}
		}
		e.Dialog("Servers", 680, a.closeDialog, func(col *ui.Column) { a.fleetDialog(col, area) })
	}
}

func (a *App) fleetDialog(col *ui.Column, area *ui.TextArea) {
	e := &a.Env
	e.Prose(col, "Edit or paste one “name weight” a line, spreadsheet cells, or an nginx, twemproxy or Envoy configuration. "+
		"A file can also be dropped anywhere on the app. Nothing leaves this machine.", e.Theme.Note())
	col.Gap(12)
	row := col.Next(e.RowHeight())
	if e.Button(row.Column(0, 2, 8), ui.Button{ID: "fleet.pick", Label: "Choose a file…"}) {
		a.pickDocument()
	}
	examples := ui.Choice[int]{ID: "fleet.examples", Label: "Examples"}
	for i, example := range assets.Examples {
		examples.Options = append(examples.Options, ui.Option[int]{Value: i, Label: example.Title})
	}
	ui.Select(e.Context, row.Column(1, 2, 8), -1, examples, func(i int) {
		a.opened(assets.Examples[i].File, assets.Examples[i].Text)
		a.opening.example = &assets.Examples[i]
	})
	col.Gap(12)
	e.TextArea(col.Next(min(320, e.Screen.H*0.4)), area)
	col.Gap(12)
	row = col.Next(e.RowHeight())
	if e.Button(row.CutRight(160), ui.Button{ID: "fleet.use", Label: "Use these servers", Primary: true}) || e.Key("Ctrl+Enter") {
		a.opened("", area.Text())
	}
	if event := e.Event(); event.Kind == ui.Paste {
		area.SetText(event.Text)
		e.Focus("fleet.use")
	}
	col.Gap(4)
}
