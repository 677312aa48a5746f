package explore

import (
	"slices"

	"ringscope/ring"
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// drawDetail fills the window as its density allows. It returns the strip for the
// ring that it drew, and that ring's regions or the servers of its lanes.
func (l *line) drawDetail(e *view.Env, s chart.Strip, m *result.Measurement, pins chart.Pins, gutter float64) (chart.Strip, []ring.Region, []int) {
	regions := m.Regions
	var bins chart.Bins
	if regions == nil {
		s, regions, bins = l.fetch(e, s, m)
	}
	if bins.Lanes == nil {
		s.Regions(&e.UI.Canvas, regions, true)
		s.Pins(&e.UI.Canvas, regions, pins)
		return s, regions, nil
	}
	servers := s.Palette.LaneServers()
	if bins.Servers != nil {
		servers = slices.DeleteFunc(servers, func(server int) bool { return !slices.Contains(bins.Servers, server) })
	}
	if len(servers) == 0 {
		return s, nil, nil
	}
	s.Track.Fill(&e.UI.Canvas, 0, 1, -s.Thickness, 0, e.UI.Theme.Card)
	s.Lanes(&e.UI.Canvas, bins, servers, len(servers))
	nameLanes(e, s, servers, gutter)
	return s, nil, servers
}

// tooDense reports whether a window of a width would have regions too narrow to read.
func tooDense(m *result.Measurement, window chart.Axis, width float64) bool {
	const narrowestRegion = 6
	return m.Regions == nil && float64(m.Stats.Distinct)*window.Span*narrowestRegion > width
}

// fetch asks for the window of a dense ring, and returns the best there is for now.
func (l *line) fetch(e *view.Env, s chart.Strip, m *result.Measurement) (chart.Strip, []ring.Region, chart.Bins) {
	target := windowAxis(e)
	job := result.Window{Ring: m.Ring, Stretch: result.StretchOf(target.From, target.Span).WithMargins()}
	job.Lanes = tooDense(m, target, s.Track.Length)
	if job.Lanes && job.Stretch.Whole() {
		return s, nil, chart.WholeBins(m.Lanes)
	}
	if job.Lanes {
		// Only a selection adds a lane here: a hover would sweep the ring again.
		p := s.Palette
		p.Lit = p.Roster.Index(e.Scenario.Camera.Selected)
		job.Servers = [8]int{-1, -1, -1, -1, -1, -1, -1, -1}
		copy(job.Servers[:], p.LaneServers())
	}
	if !e.Stale() {
		view.Await(e, &l.detail, job)
	}
	detail, held := l.detail.Result, l.detail.For
	current := detail != nil && (held.Ring == m.Ring || !l.detail.Slow(e.Jobs))
	switch covered := current && held.Stretch.Covers(result.StretchOf(s.Axis.From, s.Axis.Span)); {
	case covered && held.Lanes:
		return on(e, s, held.Ring), nil, chart.Bins{Lanes: detail.Lanes, Stretch: held.Stretch, Servers: held.Servers[:]}
	case current && !held.Lanes && (covered || !job.Lanes):
		return on(e, s, held.Ring), detail.Regions, chart.Bins{}
	case s.Axis.Span*float64(m.Lanes.Bins) >= 4:
		return s, nil, chart.WholeBins(m.Lanes)
	}
	return s, nil, chart.Bins{}
}

func laneNameStyle(p chart.Palette) shape.Style { return p.Theme.Small().Strong().In(p.Theme.Ink) }

// laneNameWidth returns the room for any lane's name, on a line of a width.
func laneNameWidth(p chart.Palette, lineW float64) float64 {
	longest := p.Tag(p.Roster.Len() - 1)
	if !p.Colourful() && lineW > 500 {
		longest += " busiest"
	}
	return laneNameStyle(p).Width(longest) + 12
}

// nameLanes writes the lanes' names in the gutter at their left, where they are thick enough.
func nameLanes(e *view.Env, s chart.Strip, servers []int, gutter float64) {
	style, pitch := laneNameStyle(s.Palette), s.Thickness/float64(len(servers))
	for i := 0; i < len(servers) && pitch >= 11; i++ {
		at := s.Track.At(0, -(float64(i)+0.5)*pitch+1).Add(-gutter, 0)
		e.UI.Text(style.First(gutter-4, s.Palette.Role(servers[i]), s.Palette.Tag(servers[i])), at, style)
	}
}
