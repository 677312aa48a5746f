package report

import (
	"slices"
	"strings"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/model/review"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
)

const (
	// A name of more than longName bytes is cut short in a chart, and wraps in a table.
	longName = 28
	// A suffix of under minSuffix bytes is not worth leaving out.
	minSuffix = 10
)

// A suffix is the common end of all of a fleet's long names, such as a domain and
// a port. Charts and tables omit it, to have room for the part that differs.
type suffix string

func sharedSuffix(rings []result.ReviewedRing) suffix {
	var first, shared string
	several := false
	for _, r := range rings {
		for _, server := range r.Ring.Roster().All() {
			switch name := server.Name; {
			case len(name) <= longName:
			case first == "":
				first, shared = name, name
			case name != first:
				several = true
				// Something must be left of every name.
				for !strings.HasSuffix(name[1:], shared) || !strings.HasSuffix(first[1:], shared) {
					shared = shared[1:]
				}
			}
		}
	}
	if dot := strings.IndexByte(shared, '.'); several && dot >= 0 && len(shared)-dot >= minSuffix {
		return suffix(shared[dot:])
	}
	return ""
}

func (s suffix) shorten(name string) string {
	if start, found := strings.CutSuffix(name, string(s)); found && s != "" {
		return start + "…"
	}
	return name
}

// palette returns the chart palette of a measured ring, with shortened server names.
func (s suffix) palette(m *result.Measurement) chart.Palette {
	spec := m.Ring
	if s != "" {
		servers := spec.Roster().Servers()
		for i := range servers {
			servers[i].Name = s.shorten(servers[i].Name)
		}
		spec.Fleet, spec.Weights = scenario.FleetOf(servers), scenario.Own
	}
	return chart.Palette{Theme: theme.Light, Roster: spec.Roster(), Busiest: m.Stats.Busiest, Idlest: m.Stats.Idlest, Lit: -1}
}

// shortenDrill returns a drill with the short names of the servers that it loses.
func (s suffix) shortenDrill(d review.Drill) *review.Drill {
	if d.Loss == scenario.LoseServer {
		d.Outages = slices.Clone(d.Outages)
		for i := range d.Outages {
			d.Outages[i].Name = s.shorten(d.Outages[i].Name)
		}
	}
	return &d
}
