// Package review is the Review view: a verdict on a ring or on a change to it,
// with findings, drills and real traffic.
package review

import (
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/review"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// View is the Review view.
type View struct {
	before, after result.Slot[result.Assess, result.ReviewedRing]
	comparison    result.Slot[result.Compare, result.Comparison]
	rollouts      result.Slot[result.Simulate, result.Rollouts]
	change        result.Slot[result.Describe, review.Description]
	shown         judgement
	// listHeight is how tall the findings were in the last pass.
	listHeight float64

	drills  drills
	traffic traffic
	// report writes the scenario as it was when the user asked.
	report view.OneTimeJob[result.Report, result.ReportFile]
}

// A judgement is the latest set of results that belong together.
type judgement struct {
	before, after *result.ReviewedRing
	// comparison is nil where there is no change.
	comparison *result.Comparison
	change     review.Change
	verdict    review.Verdict
	// stale is set while its successor is slow to come.
	stale bool
	// roster holds the servers of after.
	roster *scenario.Roster
}

// New returns the view.
func New() *View { return &View{} }

// Shortcuts lists the view's keys.
func (v *View) Shortcuts(*view.Env) []view.Shortcut {
	return []view.Shortcut{{Chords: []string{"← →"}, Label: "Step through the losses, on the drill's chart"}}
}

func (v *View) judge(e *view.Env) {
	s, j := e.Scenario, &v.shown
	j.stale = view.Await(e, &v.before, result.Assess{Ring: s.Ring, MaxLoad: s.Review.Limits.MaxLoad})
	if to := e.Reviewed(); to != s.Ring {
		j.stale = view.Await(e, &v.after, result.Assess{Ring: to, From: s.Ring, MaxLoad: s.Review.Limits.MaxLoad}) || j.stale
		j.stale = view.Await(e, &v.change, result.Describe{From: s.Ring, To: to}) || j.stale
		j.stale = view.Await(e, &v.comparison, result.Compare{From: s.Ring, To: to}) || j.stale
		if v.before.Ready() != nil && v.after.Ready() != nil && v.comparison.Ready() != nil && v.change.Ready() != nil {
			j.before, j.after, j.comparison = v.before.Result, v.after.Result, v.comparison.Result
			j.change = review.Change{Description: *v.change.Result, Diff: j.comparison.Diff}
			v.simulate(e)
		}
	} else if only := v.before.Ready(); only != nil {
		j.before, j.after, j.comparison, j.change = only, only, nil, review.Change{}
	}
	if j.after != nil {
		j.roster = j.roster.For(j.after.Ring)
		j.verdict = review.Judge(j.before.Assessment, j.after.Assessment, j.change, s.Review.Limits)
	}
}

// simulate adds the origin's peaks to the change that is shown, once they are known.
func (v *View) simulate(e *view.Env) {
	if v.shown.change.Diff == nil {
		return
	}
	view.Await(e, &v.rollouts, e.Simulation())
	if r := v.rollouts.Ready(); r != nil {
		v.shown.change.Origin = r.Peaks(e.Scenario.Migrate.Capacity)
	}
}

// Scene fills r: the verdict, the figures, then findings beside drills, and traffic below.
func (v *View) Scene(e *view.Env, r shape.Rect) float64 {
	v.judge(e)
	v.saveFinishedReport(e)
	gap, rest := e.Layout.Gap(), shape.Box(r.X, r.Y, r.W, 1e5)
	v.drills.await(e)
	if !e.Cards.Enlarged() {
		v.verdictBanner(e, &rest)
		e.Cards.Tiles(&rest, v.tiles(e)...)
	}
	if e.Layout.OneColumn(r) {
		v.findingsCard(e, e.Layout.CutRow(&rest, v.findingsHeight(e)))
		v.loadsCard(e, e.Layout.CutRow(&rest, 240))
		v.drills.card(e, e.Layout.CutRow(&rest, 470))
	} else {
		row := e.Layout.CutRow(&rest, max(r.Bottom()-rest.Y-gap-v.traffic.height(e, r.W), 336))
		left := row.Column(0, 2, gap)
		// The loads take what room the findings leave, if at worst a few passed checks must scroll.
		if spare := left.H - v.findingsHeight(e) - gap; spare >= minLoadsH-64 && left.H > 2*minLoadsH {
			v.findingsCard(e, e.Layout.CutRow(&left, left.H-gap-max(spare, minLoadsH)))
			v.loadsCard(e, left)
		} else {
			v.findingsCard(e, left)
		}
		v.drills.card(e, row.Column(1, 2, gap))
	}
	v.traffic.card(e, rest.CutTop(v.traffic.height(e, r.W)))
	return rest.Y - r.Y
}

// versioned adds to a card's title which ring it is of, where there are two.
func versioned(e *view.Env, title string) string {
	if e.Reviewed() != e.Scenario.Ring {
		return title + " on v2"
	}
	return title
}
