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
	shown         reviewResults
	// listHeight is how tall the findings were in the last pass.
	listHeight float64

	drills  drillCard
	traffic trafficCard
	// report writes the scenario as it was when the user asked.
	report view.OneTimeJob[result.Report, result.ReportFile]
}

// reviewResults is the latest set of results for the same scenario.
type reviewResults struct {
	before, after *result.ReviewedRing
	// comparison is nil where there is no change.
	comparison *result.Comparison
	change     review.Change
	verdict    review.Verdict
	// stale is set while newer results are slow to come.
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

func (v *View) updateResults(e *view.Env) {
	s, shown := e.Scenario, &v.shown
	shown.stale = view.Await(e, &v.before, result.Assess{Ring: s.Ring, MaxLoad: s.Review.Limits.MaxLoad})
	if to := e.Reviewed(); to != s.Ring {
		shown.stale = view.Await(e, &v.after, result.Assess{Ring: to, From: s.Ring, MaxLoad: s.Review.Limits.MaxLoad}) || shown.stale
		shown.stale = view.Await(e, &v.change, result.Describe{From: s.Ring, To: to}) || shown.stale
		shown.stale = view.Await(e, &v.comparison, result.Compare{From: s.Ring, To: to}) || shown.stale
		if v.before.Ready() != nil && v.after.Ready() != nil && v.comparison.Ready() != nil && v.change.Ready() != nil {
			shown.before, shown.after, shown.comparison = v.before.Result, v.after.Result, v.comparison.Result
			shown.change = review.Change{Description: *v.change.Result, Diff: shown.comparison.Diff}
			v.simulate(e)
		}
	} else if only := v.before.Ready(); only != nil {
		shown.before, shown.after, shown.comparison, shown.change = only, only, nil, review.Change{}
	}
	if shown.after != nil {
		shown.roster = shown.roster.For(shown.after.Ring)
		shown.verdict = review.Judge(shown.before.Assessment, shown.after.Assessment, shown.change, s.Review.Limits)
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
	v.updateResults(e)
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
		v.drills.draw(e, e.Layout.CutRow(&rest, 470))
	} else {
		row := e.Layout.CutRow(&rest, max(r.Bottom()-rest.Y-gap-v.traffic.height(e, r.W), 336))
		left := row.Column(0, 2, gap)
		// The loads card gets the room that the findings leave, even if a few passed checks must then scroll.
		if spare := left.H - v.findingsHeight(e) - gap; spare >= minLoadsH-64 && left.H > 2*minLoadsH {
			v.findingsCard(e, e.Layout.CutRow(&left, left.H-gap-max(spare, minLoadsH)))
			v.loadsCard(e, left)
		} else {
			v.findingsCard(e, left)
		}
		v.drills.draw(e, row.Column(1, 2, gap))
	}
	v.traffic.draw(e, rest.CutTop(v.traffic.height(e, r.W)))
	return rest.Y - r.Y
}

// titleWithVersion adds "on v2" to a card's title when a change is reviewed.
func titleWithVersion(e *view.Env, title string) string {
	if e.Reviewed() != e.Scenario.Ring {
		return title + " on v2"
	}
	return title
}
