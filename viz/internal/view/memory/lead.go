package memory

import (
	"strings"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/view"
)

// lead says what the change does to the memory of a process, and what it costs in balance.
func (s *scene) lead() view.Lead {
	if s.set == nil {
		return view.Lead{Answer: []string{"How much memory do rings take?"}}
	}
	process, point, whole := s.totals.Process, s.totals.Point, s.set.Rings[0]
	before, after := format.Bytes(process.Before), format.Bytes(process.After)
	var causes []string
	if packing := point.Packing(); packing != 0 {
		causes = append(causes, format.Trim(point.Repacked)+" bytes per point")
	}
	balance := "The imbalance stays at " + cvText(whole.Before) + "."
	if cut := cutMade(s.set); cut > 0 {
		causes = append(causes, chart.TickPercent(cut)+" fewer points")
		balance = "The imbalance goes from " + cvText(whole.Before) + " to " + cvText(whole.After) + "."
	}
	lead := view.Lead{Stale: s.status.Stale}
	if causes == nil {
		lead.Answer = []string{"The rings of one process take " + before + ".", "Rings take " + before + " per process."}
		lead.Detail = []string{"That is " + format.Bytes(s.totals.Fleet.Before) + " in an assumed fleet of " + s.processes() + "."}
		return lead
	}
	with, change := "With "+strings.Join(causes, " and "), after+" instead of "+before+"."
	lead.Answer = []string{with + ", the rings of one process take " + change, with + ", a process needs " + change, "A process needs " + change}
	fleet := "An assumed fleet of " + s.processes() + " saves " + format.Bytes(s.totals.Fleet.Saved()) + ". "
	if s.totals.Fleet.Saved() < 0 {
		fleet = "An assumed fleet of " + s.processes() + " needs " + format.Bytes(-s.totals.Fleet.Saved()) + " more. "
	}
	lead.Detail = []string{fleet + balance, balance}
	return lead
}
