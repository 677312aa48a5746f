package migrate

import (
	"fmt"
	"strings"

	"ringscope/viz/internal/chart"
	"ringscope/viz/internal/compute"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/rollout"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

const originID = "origin"

func (v *View) originCard(e *view.Env, r shape.Rect) {
	m := &e.Scenario.Migrate
	card := view.Card{ID: originID, Title: "Origin traffic", Legend: []string{"simulated"}, Tools: func(header *shape.Rect) {
		if e.Tool(header, ui.Button{ID: "worst-site", Label: "Worst site", On: m.WorstSite, Tip: "Chart each plan's worst data center"}) {
			m.WorstSite = !m.WorstSite
		}
	}}
	if sim := v.simulated(); sim != nil {
		card.Legend = scaleLegend(sim.Chosen.Scale)
	}
	e.Card(r, card, func(r shape.Rect) {
		v.whenSimulated(e, r, func(sim *compute.Rollouts) {
			footer := r.CutBottom(max(e.RowHeight(), 36))
			origin := chart.Origin{Rollouts: sim, Capacity: m.Capacity, WorstSite: m.WorstSite}
			if e.Gesture() {
				origin.Top = v.originTop
			}
			plot := origin.Draw(&e.Canvas, r, e.Theme)
			v.originTop = plot.Y.Max
			var peaks []string
			for _, entry := range origin.Legend(e.Theme) {
				peaks = append(peaks, entry.Label)
			}
			series := sim.Chosen.Origin
			if m.WorstSite {
				series = sim.Chosen.WorstOrigin
			}
			now := "now " + format.Times(series.At(second(e)))
			v.playhead(e, plot, ui.Control{ID: originID, Label: "Origin traffic against normal", Value: now + "; peaks: " + strings.Join(peaks, ", ")}, series, chart.PlanColor(e.Theme, sim.Chosen.Strategy), now)
			v.verdict(e, footer, &sim.Chosen.Outcome)
		})
	})
}

func scaleLegend(s rollout.Scale) []string {
	switch {
	case s.Factor > 1:
		return []string{fmt.Sprintf("simulated at 1/%d size", s.Factor), "scaled down", "scaled"}
	case s.Caches < s.Servers:
		return []string{fmt.Sprintf("scaled down to %s", format.Plural(s.Caches, "cache")), "scaled down", "scaled"}
	case s.RateCapped:
		return []string{"simulated at a capped rate", "scaled down", "scaled"}
	}
	return []string{"simulated"}
}

// playhead marks the moment on a time plot, and lets it be dragged there.
func (v *View) playhead(e *view.Env, p chart.Plot, control ui.Control, series rollout.Series, color shape.Color, label string) {
	control.Role, control.Rect = ui.RolePicture, p.Area
	v.player.scrub(e, control, p.Area, int(p.X.Max))
	at := p.At(min(moment(e), p.X.Max), shape.Clamp(series.At(second(e)), p.Y.Min, p.Y.Max))
	e.Line(1.2, e.Theme.Ink, shape.Pt(at.X, p.Area.Y), shape.Pt(at.X, p.Area.Bottom()))
	e.Dot(at, 5, e.Theme.Card)
	e.Dot(at, 3.5, color)
	e.Text(label, shape.Pt(p.Area.Right(), p.Area.Y-17), e.Theme.Small().Strong().In(e.Theme.Ink).Righted())
}

// verdict says whether the plan fits the origin's capacity and what a rollback cost, and offers the fastest plan.
func (v *View) verdict(e *view.Env, r shape.Rect, o *rollout.Outcome) {
	t, m := e.Theme, &e.Scenario.Migrate
	v.offerButton(e, &r)
	over := 0
	for _, span := range o.WorstOrigin.Above(m.Capacity) {
		over += span.To - span.From
	}
	style, wordings := t.Small().Strong().In(t.Good), []string{"Within capacity at every site", "Within capacity"}
	if over > 0 {
		style.Color, wordings = t.Warning, []string{fmt.Sprintf("A site is over capacity for %d s (shaded)", over), fmt.Sprintf("Over capacity for %d s", over)}
	}
	extra := func(from int) string { return format.Short(max(o.ExtraMisses(from), 0)) }
	costs := []string{extra(0) + " extra origin requests in all", extra(0) + " extra requests"}
	if back := o.Plan.Rollback; back > 0 {
		peak, _ := o.Origin[back:].Peak()
		costs = []string{
			fmt.Sprintf("The way back: peak %s, %s extra requests", format.Times(peak), extra(back)),
			fmt.Sprintf("Way back: %s, %s extra", format.Times(peak), extra(back)),
			"Way back: " + format.Times(peak),
		}
	}
	lines := shape.Around(r.Center(), r.W, 32)
	e.Describe(lines, wordings[0]+". "+costs[0]+".")
	e.Label(style.First(r.W, wordings...), lines.CutTop(16), style)
	e.Label(t.Small().First(r.W, costs...), lines, t.Small())
}

func (v *View) offerButton(e *view.Env, r *shape.Rect) {
	m := &e.Scenario.Migrate
	b, offer := ui.Button{ID: "fastest", Label: "Use fastest"}, v.offer.Ready()
	switch {
	case offer == nil || v.offer.For != (compute.Fastest{Migration: compute.MigrationOf(e.Scenario), Capacity: m.Capacity}):
		b.Disabled = "Searching for the fastest plan within capacity…"
	case !offer.Found:
		b.Label = "No plan fits"
		b.Disabled = fmt.Sprintf("No plan was found that finishes by %d s within %s at every site.", rollout.SearchSeconds, chart.TickTimes(m.Capacity))
	default:
		b.Label, b.On = fmt.Sprintf("Use fastest: %d s", offer.Seconds), offer.Outcome.Plan == m.Plan()
		b.Tip = fmt.Sprintf("The fastest plan found within %s at every site reaches 100%% in %d s. It keeps no margin.", chart.TickTimes(m.Capacity), offer.Seconds)
	}
	box := r.CutRight(e.ButtonWidth("Use fastest: 888 s"))
	r.CutRight(6)
	if e.Button(shape.Around(box.Center(), box.W, e.RowHeight()), b) {
		*m = m.WithPlan(offer.Outcome.Plan)
	}
}
