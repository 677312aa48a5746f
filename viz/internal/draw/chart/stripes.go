package chart

import (
	"ringscope/viz/internal/draw/shape"
)

// Stripes draws a ring whose regions are too thin to see, as one band. In a small fleet each
// stripe has the color of one of its owners, picked by share, so a server colors about its share
// of the band. A large fleet is grey, with a line wherever the highlighted server owns something.
func (s Strip) Stripes(c *shape.Canvas, b Bins) {
	p := s.Palette
	length := s.Track.LengthAt(-s.Thickness / 2)
	var servers []int
	if p.Colorful() {
		servers = p.LaneServers()
	}
	s.Track.Fill(c, 0, 1, -s.Thickness, 0, p.Theme.PaleGrey)
	s.cells(b, int(length/2.5), func(first, n int, t0, t1 float64) {
		draw := scatter(first)
		color := p.Theme.PaleGrey.Mix(p.Theme.Grey, draw)
		total := 0.0 // the parts are rounded, so they do not add up to exactly 1
		for _, server := range servers {
			total += b.Owned(server, first, n)
		}
		draw *= total
		for _, server := range servers {
			if draw -= b.Owned(server, first, n); draw < 0 {
				color = p.Color(server)
				break
			}
		}
		s.Track.Fill(c, t0, t1, -s.Thickness, 0, color)
	})
	if p.Lit < 0 || p.Colorful() || b.Peaks[p.Lit] == 0 {
		return
	}
	s.cells(b, b.Bins, func(bin, n int, t0, t1 float64) {
		if part := b.Owned(p.Lit, bin, n) / float64(b.Peaks[p.Lit]); part > 0 {
			s.Track.Tick(c, (t0+t1)/2, -s.Thickness, 0, 1.5, p.Own(p.Lit).Alpha(min(0.1+part*part, 1)))
		}
	})
}

// scatter returns a number from 0 to 1 that looks random, and is always the same for one i.
func scatter(i int) float64 {
	x := uint32(i+1) * 0x9e3779b1
	x = (x ^ x>>15) * 0x85ebca6b
	return float64(x^x>>13) / (1 << 32)
}
