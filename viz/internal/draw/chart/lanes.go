package chart

import (
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/result"
)

// Bins divides a range of the ring into equal parts, and holds how much of each the servers own.
type Bins struct {
	*result.Lanes
	Stretch result.Stretch
	// Servers lists the server of each lane. Nil means every server, in order.
	Servers []int
}

// WholeBins returns the lanes of a whole ring.
func WholeBins(lanes *result.Lanes) Bins {
	return Bins{Lanes: lanes, Stretch: result.StretchOf(0, 1)}
}

func (b Bins) lane(server int) int {
	if b.Servers == nil {
		return server
	}
	return slices.Index(b.Servers, server)
}

// cells visits the bins in view, joined in groups so that there are about limit at most.
func (s Strip) cells(b Bins, limit int, visit func(first, count int, t0, t1 float64)) {
	binT := b.Stretch.Span() / float64(b.Bins) / s.Axis.Span
	group := 1
	for 1/(binT*float64(group)) > float64(limit)+0.5 && b.Bins%(2*group) == 0 {
		group *= 2
	}
	// The stretch begins at or before the axis; the bins of a whole ring wrap around.
	start := -float64(s.Axis.From-b.Stretch.First) / (s.Axis.Span * positions)
	for bin := int(-start/binT) / group * group; bin < b.Bins || b.Stretch.Whole(); bin += group {
		t0 := start + float64(bin)*binT
		if t0 >= 1-1e-9 {
			return
		}
		visit(bin%b.Bins, group, shape.Clamp(t0, 0, 1), shape.Clamp(t0+float64(group)*binT, 0, 1))
	}
}

// maxBars bounds the cost of drawing the lanes of one picture.
const maxBars = 400

// Lanes draws a lane for each of servers, from the top of the strip down. A
// bar's height is how much of that part of the ring the server owns.
func (s Strip) Lanes(c *shape.Canvas, b Bins, servers []int, laneCount int) {
	pitch := s.Thickness / float64(laneCount)
	gap := min(3, pitch/5)
	limit := min(maxBars/laneCount, int(s.Track.LengthAt(-s.Thickness)/3))
	// All lanes share one scale, so that they can be compared. Thin lanes clip their
	// tallest bars so that typical ones stay visible, and even lanes fill half their height.
	var sum, count, peak float64
	for _, server := range servers {
		if lane := b.lane(server); lane >= 0 {
			s.cells(b, limit, func(first, n int, _, _ float64) {
				owned := b.Owned(lane, first, n)
				sum, count, peak = sum+owned, count+1, max(peak, owned)
			})
		}
	}
	mean := sum / max(count, 1)
	full := max(shape.Clamp(peak, min(2*mean, 1), shape.Clamp(pitch/5, 2, 4)*mean), 1e-12)
	for i, server := range servers {
		top := -float64(i) * pitch
		bottom, color := top-pitch+gap, s.Palette.Color(server)
		s.Track.Fill(c, 0, 1, bottom, top, s.Palette.Theme.Tint(color))
		lane := b.lane(server)
		if lane < 0 {
			continue
		}
		length := s.Track.LengthAt(bottom)
		s.cells(b, limit, func(first, n int, t0, t1 float64) {
			if height := shape.Clamp(b.Owned(lane, first, n)/full, 0, 1) * (top - bottom); height > 0.2 {
				s.Track.Tick(c, (t0+t1)/2, bottom, bottom+height, shape.Clamp((t1-t0)*length-0.8, 0.5, 1e4), color)
			}
		})
	}
}

// Heat draws the whole fleet in grey, darker where one server owns more of a part.
func (s Strip) Heat(c *shape.Canvas, b Bins) {
	t := s.Palette.Theme
	var mean float64
	for _, largest := range b.Largest {
		mean += float64(largest) / float64(b.Bins)
	}
	s.Track.Fill(c, 0, 1, -s.Thickness, 0, t.PaleGrey)
	s.cells(b, b.Bins, func(bin, _ int, t0, t1 float64) {
		heat := shape.Clamp(0.4+(float64(b.Largest[bin])/mean-1)*0.9, 0, 1)
		s.Track.Tick(c, (t0+t1)/2, -s.Thickness, 0, (t1-t0)*s.Track.Length, t.Well.Mix(t.Muted, 0.1+heat*0.6))
	})
}

// Overview draws a whole measured ring in one thin strip: its regions or, if they are too many, Stripes.
func (s Strip) Overview(c *shape.Canvas, m *result.Measurement) {
	if m.Lanes == nil {
		s.Regions(c, m.Regions, false)
	} else {
		s.Stripes(c, WholeBins(m.Lanes))
	}
}

// Stacked draws a small fleet as stacked bands, each as thick as its server's share of the bin.
func (s Strip) Stacked(c *shape.Canvas, b Bins) {
	servers := s.Palette.LaneServers()
	s.cells(b, maxBars/2/len(servers), func(first, n int, t0, t1 float64) {
		top := 0.0
		for _, server := range servers {
			bottom := top - b.Owned(server, first, n)*s.Thickness
			s.Track.Fill(c, t0, t1, bottom, top, s.Palette.Color(server))
			top = bottom
		}
	})
}
