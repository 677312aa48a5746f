package explore

import (
	"slices"

	"ringscope/ring"
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// drawDetail draws the window as regions or, if they are too dense, as one lane per server.
// It returns the strip of the ring that it drew, and the regions or the lanes' servers.
func (l *line) drawDetail(e *view.Env, s chart.Strip, m *result.Measurement, pins chart.Pins, gutter float64) (chart.Strip, []ring.Region, []int) {
	regions := m.Regions
	var bins chart.Bins
	if regions == nil {
		s, regions, bins = l.requestDetail(e, s, m)
	}
	if bins.Lanes == nil {
		s = l.keys.withOwnerLit(e, s)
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
	labelLanes(e, s, servers, gutter)
	return s, nil, servers
}

// tooDense reports whether lanes replace the regions, which would be too narrow to read in a window width pixels wide.
func tooDense(e *view.Env, m *result.Measurement, window chart.Axis, width float64) bool {
	const narrowestRegion = 6
	return e.Scenario.Camera.Lanes && m.Regions == nil && float64(m.Stats.Distinct)*window.Span*narrowestRegion > width
}

// requestDetail requests the window of a dense ring, and returns the best data available so far.
func (l *line) requestDetail(e *view.Env, s chart.Strip, m *result.Measurement) (chart.Strip, []ring.Region, chart.Bins) {
	target := l.window(e).Axis
	job := result.Window{Ring: m.Ring, Stretch: result.StretchOf(target.From, target.Span).WithMargins()}
	job.Lanes = tooDense(e, m, target, s.Track.Length)
	if job.Lanes && job.Stretch.Whole() {
		return s, nil, chart.WholeBins(m.Lanes)
	}
	if job.Lanes {
		// Add a lane for the selected server but not a hovered one, because each change sweeps the ring again.
		p := s.Palette
		p.Lit = p.Roster.Index(e.Scenario.Camera.Selected)
		job.Servers = [8]int{-1, -1, -1, -1, -1, -1, -1, -1}
		copy(job.Servers[:], p.LaneServers())
	}
	if !e.Stale() {
		view.Await(e, &l.detail, job)
	}
	detail, loaded := l.detail.Result, l.detail.For
	current := detail != nil && (loaded.Ring == m.Ring || !l.detail.Slow(e.Jobs))
	switch covered := current && loaded.Stretch.Covers(result.StretchOf(s.Axis.From, s.Axis.Span)); {
	case covered && loaded.Lanes:
		return stripFor(e, s, loaded.Ring), nil, chart.Bins{Lanes: detail.Lanes, Stretch: loaded.Stretch, Servers: loaded.Servers[:]}
	case current && !loaded.Lanes && (covered || !job.Lanes):
		return stripFor(e, s, loaded.Ring), detail.Regions, chart.Bins{}
	case e.Scenario.Camera.Lanes && s.Axis.Span*float64(m.Lanes.Bins) >= 4:
		return s, nil, chart.WholeBins(m.Lanes)
	}
	return s, nil, chart.Bins{}
}

func laneNameStyle(p chart.Palette) shape.Style { return p.Theme.Small().Strong().In(p.Theme.Ink) }

// laneNameWidth returns the width needed for the longest lane name.
func laneNameWidth(p chart.Palette, lineW float64) float64 {
	longest := p.Tag(p.Roster.Len() - 1)
	if !p.Colorful() && lineW > 500 {
		longest += " busiest"
	}
	return laneNameStyle(p).Width(longest) + 12
}

// labelLanes writes the lanes' names in the gutter at their left, if the lanes are thick enough.
func labelLanes(e *view.Env, s chart.Strip, servers []int, gutter float64) {
	style, pitch := laneNameStyle(s.Palette), s.Thickness/float64(len(servers))
	for i := 0; i < len(servers) && pitch >= 11; i++ {
		at := s.Track.At(0, -(float64(i)+0.5)*pitch+1).Add(-gutter, 0)
		e.UI.Text(style.First(gutter-4, s.Palette.Role(servers[i]), s.Palette.Tag(servers[i])), at, style)
	}
}
