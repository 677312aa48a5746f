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
	// An ending of under leastEnding bytes is not worth leaving out.
	leastEnding = 10
)

// An ending is what all of a fleet's long names end in, such as a domain and a
// port. Charts and tables leave it out, and so have room for what tells the servers apart.
type ending string

func endingOf(rings []result.ReviewedRing) ending {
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
	if dot := strings.IndexByte(shared, '.'); several && dot >= 0 && len(shared)-dot >= leastEnding {
		return ending(shared[dot:])
	}
	return ""
}

func (e ending) shorten(name string) string {
	if start, found := strings.CutSuffix(name, string(e)); found && e != "" {
		return start + "…"
	}
	return name
}

// palette returns the look of a measured ring's servers, under their short names.
func (e ending) palette(m *result.Measurement) chart.Palette {
	spec := m.Ring
	if e != "" {
		servers := spec.Roster().Servers()
		for i := range servers {
			servers[i].Name = e.shorten(servers[i].Name)
		}
		spec.Fleet, spec.Weights = scenario.FleetOf(servers), scenario.Own
	}
	return chart.Palette{Theme: theme.Light, Roster: spec.Roster(), Busiest: m.Stats.Busiest, Idlest: m.Stats.Idlest, Lit: -1}
}

// shortenDrill returns a drill with the short names of the servers that it loses.
func (e ending) shortenDrill(d review.Drill) *review.Drill {
	if d.Loss == scenario.LoseServer {
		d.Outages = slices.Clone(d.Outages)
		for i := range d.Outages {
			d.Outages[i].Name = e.shorten(d.Outages[i].Name)
		}
	}
	return &d
}
