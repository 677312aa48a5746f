// Package view has what every view is built from: the Env of a pass, cards,
// figure tiles and the ring's controls. Each view is a package below it, and
// shell puts them in a window.
package view

import (
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/job"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
)

// A View is a tab with a side panel and a scene.
type View interface {
	// Controls fills the side panel, which scrolls.
	Controls(e *Env, col *ui.Column)
	// Scene fills r and returns the height that it used. If that is more than r has, it scrolls.
	Scene(e *Env, r shape.Rect) (height float64)
	// Shortcuts lists the view's own keys. The shell runs them and shows them in the help.
	Shortcuts(e *Env) []Shortcut
}

// A Page is a tab that lays out all the room under the header itself.
type Page interface {
	Page(e *Env, r shape.Rect)
	Shortcuts(e *Env) []Shortcut
}

// A Shortcut is a key that works wherever the focus is.
type Shortcut struct {
	Chords []string // as ui.Context.Key takes them; the first is the one shown
	Label  string
	// Do is nil for a key that a focused control handles, listed only for the help.
	Do func()
}

// Shell is what a view can ask of the window around it.
type Shell interface {
	// Say shows a passing message, and Fail one that stays.
	Say(message string)
	Fail(err error)
	// OpenFleet shows the dialog that loads and edits a list of servers.
	OpenFleet()
	// PickFile lets the user choose a file, and passes it to use.
	PickFile(use func(name, content string))
	// PickKeys is PickFile for a file of keys, which may be larger.
	PickKeys(use func(name, content string))
	// Save offers the user a file.
	Save(name string, content []byte)
	// Link returns the address of the scenario.
	Link() string
	// View returns the view with a name.
	View(name string) View
}

// An Env is everything that a view works with in one pass.
type Env struct {
	*ui.Context
	Shell
	Jobs *job.Scheduler
	// Scenario is edited in place. Use SetRing for an edit that the engine might refuse.
	Scenario scenario.Scenario
	// Narrow is a phone's layout, in one column. Compact is a laptop's window or less, and
	// Short one where height is scarce: when presenting, or above a phone's open controls.
	Narrow, Compact, Short bool

	// Measured is the measurement of the scenario's ring, which may so far be only theory.
	Measured result.Slot[result.Measure, result.Measurement]
	// Shown is the latest measurement that has Stats, and is nil until there is one.
	Shown *result.Measurement
	// Waiting is the progress of the slowest job that the user is waiting for, or -1.
	Waiting float64

	// Sources are the fleet files that were opened last as v1 and as v2.
	Sources [2]Source

	cache                scenario.Cache
	roster, shownRoster  *scenario.Roster
	hovered, nextHovered string
	stage                stage
	resizing             struct {
		ring       *scenario.Ring
		from, last scenario.Ring
	}
}

// A Source is a file that a ring was read from, with what its reader had to say.
type Source struct {
	Ring  scenario.Ring
	Name  string
	Notes []string
}

// SourceOf returns the file that a ring is as it was read from, or the zero Source.
func (e *Env) SourceOf(r scenario.Ring) Source {
	for _, source := range e.Sources {
		if source.Ring == r {
			return source
		}
	}
	return Source{}
}

// Begin prepares a pass, after the Context's own Begin.
func (e *Env) Begin() {
	e.Narrow = e.Screen.W < 600 || e.Screen.W < 900 && e.Screen.H > e.Screen.W
	e.Compact, e.Short = e.Screen.H < 780, e.Screen.H < 600
	e.Waiting = -1
	Await(e, &e.Measured, result.Measure{Ring: e.Scenario.Ring})
	if m := e.Measured.Result; m != nil && m.Stats != nil && m != e.Shown {
		e.Shown, e.shownRoster = m, e.Roster().For(m.Ring)
	}
	e.stage.begin(e)
}

// End finishes a pass, after the Context's own End.
func (e *Env) End() {
	e.Measured.Want(e.Jobs, result.Measure{Ring: e.Scenario.Ring}) // what an edit in this pass has made of it
	if e.hovered != e.nextHovered {
		e.Redraw()
	}
	e.hovered, e.nextHovered = e.nextHovered, ""
	e.Jobs.EndPass()
}

// Roster returns the servers of the scenario's ring.
func (e *Env) Roster() *scenario.Roster {
	e.roster = e.roster.For(e.Scenario.Ring)
	return e.roster
}

// Target returns ring v2. Like TargetChange and Reviewed, it is the Scenario's method with a cache.
func (e *Env) Target() scenario.Ring { return e.cache.Target(e.Scenario) }

// TargetChange returns the change that makes ring v2, or "".
func (e *Env) TargetChange() scenario.Change { return e.cache.TargetChange(e.Scenario) }

// Reviewed returns v2 if there is one, and otherwise the only ring.
func (e *Env) Reviewed() scenario.Ring { return e.cache.Reviewed(e.Scenario) }

// Simulation returns the job that simulates the scenario's rollout.
func (e *Env) Simulation() result.Simulate { return result.SimulationOf(e.Scenario, e.Target()) }

// Fragment returns the scenario as the part of a link after the #.
func (e *Env) Fragment() string { return e.cache.Fragment(e.Scenario) }

// SetRing is RingControls.Set for the scenario's ring.
func (e *Env) SetRing(r scenario.Ring, err error) bool { return e.RingControls().Set(r, err) }

// Hover lights a server everywhere while the pointer is on it.
func (e *Env) Hover(name string) { e.nextHovered = name }

// Select keeps a server lit, or lets go of it if it already is.
func (e *Env) Select(name string) {
	if e.Scenario.Camera.Selected == name {
		name = ""
	}
	e.Scenario.Camera.Selected = name
}

// Point hovers a server, and on a click selects it.
func (e *Env) Point(state ui.Response, name string) {
	if state.Hovered {
		e.Hover(name)
	}
	if state.Clicked {
		e.Select(name)
	}
}

// Lit returns the name of the server that is hovered, or else selected.
func (e *Env) Lit() string {
	if e.hovered != "" {
		return e.hovered
	}
	return e.Scenario.Camera.Selected
}

// Palette returns the colours for the servers of Shown, which must not be nil.
func (e *Env) Palette() chart.Palette {
	return chart.Palette{
		Theme: e.Theme, Roster: e.shownRoster,
		Busiest: e.Shown.Stats.Busiest, Idlest: e.Shown.Stats.Idlest, Lit: e.shownRoster.Index(e.Lit()),
	}
}

// PaletteFor returns the colours for a ring that is a little behind or ahead of Shown.
func (e *Env) PaletteFor(r scenario.Ring) chart.Palette {
	p := chart.Palette{Theme: e.Theme, Roster: e.Roster().For(r), Busiest: -1, Idlest: -1}
	if p.Lit = p.Roster.Index(e.Lit()); e.Shown != nil && e.Shown.Ring.N == r.N {
		p.Busiest, p.Idlest = e.Shown.Stats.Busiest, e.Shown.Stats.Idlest
	}
	return p
}

// Gap is the space between cards.
func (e *Env) Gap() float64 {
	if e.Compact || e.Narrow {
		return 8
	}
	return 12
}

// OneColumn reports whether a scene's room is too narrow for cards side by side.
func (e *Env) OneColumn(r shape.Rect) bool { return e.Narrow || r.W < 540 }

// Stale reports whether Shown has been out of date for long enough to be dimmed.
func (e *Env) Stale() bool {
	return e.Shown != nil && (e.Measured.Result != e.Shown || e.Measured.Slow(e.Jobs))
}
