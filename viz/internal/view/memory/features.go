package memory

import (
	"strings"

	"ringscope/viz/internal/chart"
	"ringscope/viz/internal/footprint"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

func (s *scene) featuresCard(r shape.Rect) {
	m := &s.Scenario.Memory
	card := view.Card{ID: "features", Title: "Features multiply rings", Tools: func(header *shape.Rect) {
		if s.Tool(header, ui.Button{ID: "features.table", Label: "Table", Quiet: true, On: m.Listed}) {
			m.Listed = !m.Listed
		}
	}}
	if s.set != nil {
		card.Legend = s.budgetNotes()
	}
	s.card(r, card, func(r shape.Rect) {
		s.featureLegend(&r)
		detail := r.CutBottom(s.detailHeight(r.W))
		r = r.Inset(0, 6)
		shown := s.picked()
		if m.Listed {
			s.table(r)
		} else {
			shown = s.grid(r)
		}
		s.detail(detail, shown)
	})
}

// picked returns the ring in focus, less any features that there no longer are.
func (s *scene) picked() footprint.Combination {
	return footprint.Combination(s.Scenario.Memory.Picked % len(s.set.Rings))
}

// shown returns a ring's figures and memory, before or after as chosen.
func (s *scene) shown(r footprint.Ring) (footprint.Variant, float64) {
	fall := r.Fall(s.Scenario.Memory)
	if s.Scenario.Memory.ShowAfter {
		return r.After, fall.After
	}
	return r.Before, fall.Before
}

// budgetNotes says how many of the CVs on show are measured, longest wording first.
func (s *scene) budgetNotes() []string {
	measured := 0
	for _, r := range s.set.Rings {
		if v, _ := s.shown(r); v.Measured {
			measured++
		}
	}
	budget := format.Short(float64(s.job.Budget))
	if measured == s.falls.Rings {
		return []string{"all measured, within a budget of " + budget + " points", "all measured; budget " + budget, "all measured"}
	}
	count := format.Count(measured) + " of " + format.Count(s.falls.Rings) + " measured"
	return []string{count + " within " + budget + " points; ≈ predicted", count + "; ≈ predicted", "≈ predicted"}
}

// featureLegend cuts from the top of r the choice of before or after, and the features' colours.
func (s *scene) featureLegend(r *shape.Rect) {
	t, features := s.Theme, s.set.Features
	row := r.CutTop(s.RowHeight() - 4)
	ui.Segments(s.Context, row.CutRight(124), &s.Scenario.Memory.ShowAfter, ui.Choice[bool]{
		ID: "features.side", Label: "Show the rings", Options: []ui.Option[bool]{{Value: false, Label: "Before"}, {Value: true, Label: "After"}},
	})
	row.CutRight(8)
	used := chart.Legend(&s.Canvas, row, t.Small(), chart.Entry{Color: t.Grey, Label: "size before"}, chart.Entry{Color: t.Accent, Label: "after"})
	row.CutLeft(used + 28)

	entries, width := make([]chart.Entry, len(features.Names)), 0.0
	for i, name := range features.Names {
		entries[i] = chart.Entry{Color: t.Servers[i], Label: footprint.Letter(i)}
		if features.Named {
			entries[i].Label += " " + t.Small().Fit(name, 96)
		}
		width += legendEntryWidth(t.Small(), entries[i])
	}
	for len(entries) > 0 {
		if width > row.W {
			row = r.CutTop(20)
		}
		count := 0
		for taken := 0.0; count < len(entries); count++ {
			if taken += legendEntryWidth(t.Small(), entries[count]); taken > row.W+14 && count > 0 {
				break
			}
		}
		chart.Legend(&s.Canvas, row, t.Small(), entries[:count]...)
		entries, row.W = entries[count:], 0
	}
}

func legendEntryWidth(style shape.Style, entry chart.Entry) float64 {
	return style.Width(entry.Label) + 28
}

// needs names a ring by the features that its servers must have.
func (s *scene) needs(c footprint.Combination) string {
	var names []string
	for i, name := range s.set.Features.Names {
		if c.Has(i) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "Any server"
	}
	return strings.Join(names, " + ")
}

// facts describes a ring in three phrases: its servers, its memory and its imbalance.
func (s *scene) facts(c footprint.Combination) (servers, memory, imbalance string) {
	r := s.set.Rings[c]
	if !r.Exists() {
		return "no server that is up qualifies", "No ring is needed.", ""
	}
	v, _ := s.shown(r)
	servers = format.Plural(v.Servers, "server") + ", " + format.Short(float64(v.Points)) + " points"
	imbalance = "CV " + cv(r.Before) + " → " + cv(r.After) +
		", theory " + format.Percent(r.Before.PredictedCV) + " → " + format.Percent(r.After.PredictedCV)
	return servers, fromTo(r.Fall(s.Scenario.Memory)), imbalance
}

// describe says in words what the card shows of a ring.
func (s *scene) describe(c footprint.Combination) string {
	servers, memory, imbalance := s.facts(c)
	return strings.TrimSuffix(s.needs(c)+": "+servers+"; "+memory+"; "+imbalance, "; ")
}

const wideDetail = 560

func (s *scene) detailHeight(width float64) float64 {
	if width < wideDetail {
		return 68
	}
	return 50
}

// detail spells out one ring, beside the button that opens the picked one.
func (s *scene) detail(r shape.Rect, c footprint.Combination) {
	t := s.Theme
	s.HLine(r.X, r.Right(), r.Y, t.Rule)
	r.CutTop(8)
	servers, memory, imbalance := s.facts(c)
	button := ui.Button{ID: "features.open", Label: "Open in Explore"}
	if r.W < wideDetail {
		s.Label(imbalance, r.CutBottom(18), t.Small())
		button.Label = "Explore"
	} else if imbalance != "" {
		memory += "; " + imbalance
	}
	if !s.set.Rings[s.picked()].Exists() {
		button.Disabled = "No server that is up has these features"
	}
	place := r.CutRight(s.ButtonWidth(button.Label))
	if s.Button(shape.Around(place.Center(), place.W, s.RowHeight()), button) {
		s.open(s.picked())
	}
	r.CutRight(8)
	title := r.CutTop(22)
	name := t.Body().Strong().Fit(s.needs(c), max(title.W-t.Small().Width(servers)-8, title.W/3))
	title.CutLeft(s.Label(name, title, t.Body().Strong()).W + 8)
	s.Label(servers, title, t.Small())
	s.Label(memory, r, t.Small())
}

// open shows a ring in Explore, before or after the cut as the card does.
func (s *scene) open(c footprint.Combination) {
	if !s.set.Rings[c].Exists() {
		return
	}
	whole := s.job.Ring
	if s.Scenario.Memory.ShowAfter {
		whole = s.set.Thinned
	}
	next := whole.Only(s.set.Features.Qualifying(c))
	changed := next != s.Scenario.Ring
	if !s.SetRing(next, nil) {
		return
	}
	s.Scenario.Camera.View, s.Scenario.Camera.Enlarged = "explore", ""
	if changed {
		s.Say("Showing the ring for “" + s.Theme.Body().Fit(s.needs(c), 200) + "”. Undo goes back to Memory.")
	}
}
