package lessons

import (
	"cmp"

	"ringscope/viz/internal/model/footprint"
	"ringscope/viz/internal/model/lesson"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// readings runs the jobs that a step's figures need, and no others.
type readings struct {
	route      result.Slot[result.Lookup, result.Route]
	comparison result.Slot[result.Compare, result.Comparison]
	rings      result.Slot[result.FeatureRings, result.RingSet]
	rollouts   result.Slot[result.Simulate, result.Rollouts]

	// last holds each figure's latest value in this step, to show until its successor arrives.
	last map[string]lesson.Value
}

// read returns a figure's value, and whether that is of the scene as it now is.
func (r *readings) read(e *view.Env, figure *lesson.Figure) (value lesson.Value, current bool) {
	facts := lesson.Facts{Scenario: e.Scenario, Roster: e.Roster()}
	switch arrived, finished := r.gather(e, figure.Source, &facts); {
	case arrived:
		r.last[figure.Name] = figure.Read(&facts)
	case finished:
		r.last[figure.Name] = lesson.Absent
	default:
		value = r.last[figure.Name]
		value.Text = cmp.Or(value.Text, "…")
		return value, false
	}
	return r.last[figure.Name], true
}

// gather asks for a source, and puts it in facts if it has arrived.
func (r *readings) gather(e *view.Env, source lesson.Source, facts *lesson.Facts) (arrived, finished bool) {
	s := &e.Scenario
	switch source {
	case lesson.FromPrediction, lesson.FromStats:
		m := e.Measured.Result
		if m == nil || m.Ring != s.Ring {
			return false, e.Measured.Err != nil
		}
		facts.Measured = m
		return m.Stats != nil || source == lesson.FromPrediction, m.TooLarge()
	case lesson.FromRoute:
		view.Await(e, &r.route, result.Lookup{Ring: s.Ring, Key: s.Key})
		facts.Route = r.route.Ready()
		return facts.Route != nil && s.Key != "", r.route.Fresh()
	case lesson.FromComparison:
		view.Await(e, &r.comparison, result.Compare{From: s.Ring, To: e.Target()})
		facts.Comparison = r.comparison.Ready()
		return facts.Comparison != nil && facts.Comparison.Diff != nil, r.comparison.Fresh()
	case lesson.FromMemory:
		if !s.Ring.Info().HasPoints {
			return false, true
		}
		// With no budget the job only counts points, which is all that memory depends on.
		job := result.FeatureRings{Ring: s.Ring, Rule: s.Memory.Features, CutPercent: s.Memory.CutPercent}
		r.rings.Want(e.Jobs, job)
		arrived = r.rings.Result != nil && r.rings.For == job
		if arrived {
			facts.Memory = footprint.WaterfallOf(r.rings.Result.Rings, s.Memory)
		}
		return arrived, r.rings.Fresh()
	case lesson.FromRollout:
		view.Await(e, &r.rollouts, e.Simulation())
		if rollouts := r.rollouts.Ready(); rollouts != nil {
			facts.Rollout = &rollouts.Chosen.Outcome
		}
		return facts.Rollout != nil, r.rollouts.Fresh()
	}
	return true, true
}

// show returns a figure as text.
func (p *page) show(figure *lesson.Figure) string {
	value, _ := p.readings.read(p.Env, figure)
	return value.Text
}

// judge ticks the task off, or unticks it, once all its figures are current.
func (p *page) judge(task *lesson.Task) {
	met, known := true, true
	for _, goal := range task.Goals {
		value, current := p.readings.read(p.Env, goal.Figure)
		met, known = met && goal.Met(value), known && current
	}
	if known && met != p.visit.met {
		p.visit.met, p.visit.showOutcome = met, met
		p.course.passed[task] = true // it is met now, or just was
		p.UI.Redraw()
	}
}
