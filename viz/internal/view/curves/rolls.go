package curves

import (
	"math"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/advice"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

func rollAgain(e *view.Env) {
	e.Scenario.Curves.Batch = (e.Scenario.Curves.Batch + 1) % (scenario.MaxBatch + 1)
}

// rollCost says what the rolls place, against the budget.
func rollCost(rolls *result.Trials, budget int64) string {
	each, limit := format.Short(float64(rolls.Points)), format.Short(float64(budget))
	switch rolls.Planned {
	case 0:
		return "Theory only: one roll takes " + each + " points, and the budget is " + limit + "."
	case result.MaxTrials:
		return "100 ideal rings with these counts and tie order take " + format.Short(float64(rolls.Points*result.MaxTrials)) + " of a budget of " + limit + " points."
	}
	return "The budget of " + limit + " points allows " + format.Plural(rolls.Planned, "roll") + " of an ideal ring with these " + each + " points and tie order."
}

// A rollFigure fills in what is particular to one histogram, and returns its
// caption. own is the measurement of the rolled ring, or nil.
type rollFigure func(h *chart.RollHistogram, rolls *result.Trials, own *result.Measurement) string

func (v *View) rollCard(e *view.Env, r shape.Rect, card view.Card, figure rollFigure) {
	card.Tools = func(header *shape.Rect) {
		button := ui.Button{ID: card.ID + ".roll", Label: "Roll 100 times"}
		if header.W < 400 {
			button.Label = "Roll"
		}
		if rolls := v.roll.Result; rolls != nil && rolls.Planned == 0 {
			button.Disabled = "One roll of this ring is over the budget"
		}
		if e.Cards.Tool(header, button) {
			rollAgain(e)
		}
	}
	plotCard(e, r, card, func(r shape.Rect, m *result.Measurement) {
		s := e.Scenario
		job := result.RunTrials{Ring: s.Ring, Server: s.Camera.Selected, Batch: s.Curves.Batch, Budget: s.Curves.BudgetPoints()}
		// Over the budget there is only theory, which need not wait.
		if quiet(e) || m.Ring == s.Ring && m.Prediction.Generated > job.Budget {
			v.roll.Want(e.Jobs, job)
		}
		rolls := v.roll.Result
		if rolls == nil || rolls.Points == 0 || v.roll.Err != nil {
			pending(e, r, v.roll.Err)
			return
		}
		if m.Ring != v.roll.For.Ring || m.Stats == nil {
			m = nil
		}
		h := chart.RollHistogram{Theme: e.UI.Theme, Planned: rolls.Planned, Own: math.NaN()}
		text := figure(&h, rolls, m)
		e.UI.Interact(ui.Control{ID: card.ID + ".plot", Role: ui.RolePicture, Label: card.Title, Value: percentiles(h) + " " + text, Rect: r, SkipTab: true})
		e.Cards.Dimmed(v.roll.For.Ring != s.Ring, func() {
			caption(e, &r, text)
			h.Draw(&e.UI.Canvas, r)
		})
	})
}

// percentiles puts a histogram's table into words.
func percentiles(h chart.RollHistogram) string {
	text := h.Title + " over " + format.Plural(len(h.Outcomes.Values), "roll")
	for i, q := range advice.Percentiles {
		text += "; percentile " + format.Trim(100*q) + ": "
		if len(h.Outcomes.Values) >= chart.FewestForPercentiles {
			text += h.Figure(h.Outcomes.Percentile(q)) + ", "
		}
		text += "theory " + h.Figure(h.Outcomes.Odds.Percentiles[i])
	}
	return text + "."
}

// percent writes a share to some digits, unless it is next to nothing.
func percent(share float64, digits int) string {
	if share < 1e-6 {
		return format.Percent(share)
	}
	return format.Digits(100*share, digits) + "%"
}

// digitsFor returns how many significant digits tell a figure's percentiles apart.
func digitsFor(odds advice.Odds) int {
	low, high := odds.Percentiles[0], odds.Percentiles[2]
	if high <= low {
		return 3
	}
	return min(max(int(math.Ceil(math.Log10(high/(high-low))))+2, 3), 6)
}

func (v *View) shareCard(e *view.Env, r shape.Rect) {
	card := view.Card{ID: "share-rolls", Title: "One server’s share", Legend: []string{"line: Beta density"}}
	v.rollCard(e, r, card, func(h *chart.RollHistogram, rolls *result.Trials, own *result.Measurement) string {
		h.Outcomes, h.Title = rolls.Share, "Share of "+e.Roster().For(v.roll.For.Ring).Tag(rolls.Server)+", with "+format.Plural(rolls.ServerPoints, "point")
		h.Tick = func(share float64) string { return format.Exact(100*share) + "%" }
		h.Figure = func(share float64) string { return percent(share, digitsFor(rolls.Share.Odds)) }
		if own != nil {
			h.Own = own.Stats.Servers[rolls.Server].Share
		}
		return rollCost(rolls, v.roll.For.Budget)
	})
}

func (v *View) busiestCard(e *view.Env, r shape.Rect) {
	card := view.Card{ID: "busiest-rolls", Title: "The busiest server", Legend: []string{"line: theory"}}
	v.rollCard(e, r, card, func(h *chart.RollHistogram, rolls *result.Trials, own *result.Measurement) string {
		h.Outcomes, h.Title = rolls.Busiest, "Load of the busiest server"
		h.Tick = chart.TickTimes
		h.Figure = func(load float64) string { return format.Digits(load, digitsFor(rolls.Busiest.Odds)) + "×" }
		if own != nil {
			h.Own = own.Stats.MaxLoad
		}
		odds := rolls.Busiest.Odds.Percentiles
		text := "In theory a CV of " + format.Percent(rolls.CV) + " hides a busiest server near " + h.Figure(odds[1]) +
			", and above " + h.Figure(odds[2]) + " in one ring of twenty."
		if rolls.Servers < 10 {
			text += " With so few servers theory errs low."
		}
		return text
	})
}
