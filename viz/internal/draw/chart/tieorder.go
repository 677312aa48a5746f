package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
)

// TieOrder draws each server's load against its place in the order that settles ties.
type TieOrder struct {
	// Measured may have only its Prediction.
	Measured *result.Measurement
	// Order lists the servers that are up; Fair means that ties ignore this order.
	Order   []int
	Fair    bool
	Palette Palette
	// Reach is how far the axis extends on each side of the fair load.
	Reach float64
	// Marked are the places in Order that always get a dot and a label.
	Marked []int
}

// maxTieDots limits the dots. A larger fleet shows one server per Stride.
const maxTieDots = 512

// Stride returns how many places lie from one dot to the next.
func (o TieOrder) Stride() int { return (len(o.Order) + maxTieDots - 1) / maxTieDots }

// Plot returns the chart's layout in r.
func (o TieOrder) Plot(r shape.Rect) Plot {
	n := float64(len(o.Order))
	x := Scale{Min: 0.5, Max: n + 0.5, Title: "Place in the tie order (1 wins)", Format: func(v float64) string { return format.Count(int(v)) }}
	if o.Fair {
		x.Title = "Place in the list (ties ignore it)"
	}
	x.Ticks = []float64{1}
	step := max(RoundUp(n/6), 1)
	for place := max(step, 2); place <= n; place += step {
		x.Ticks = append(x.Ticks, place)
	}
	r.CutRight(6)
	return NewPlot(r, o.Palette.Theme, x, Scale{Min: max(1-o.Reach, 0), Max: 1 + o.Reach, Title: "Load", Format: TickTimes})
}

// PlaceAt returns the place in Order of the dot that is horizontally nearest to a point.
func (o TieOrder) PlaceAt(p Plot, at shape.Point) int {
	x, _ := p.Values(at)
	stride := o.Stride()
	return int(shape.Clamp(math.Round((x-1)/float64(stride)), 0, float64((len(o.Order)-1)/stride))) * stride
}

// Draw draws the chart on its Plot.
func (o TieOrder) Draw(c *shape.Canvas, p Plot) {
	t, m, labels := o.Palette.Theme, o.Measured, newLabeller(c, p)
	at := func(place int, load float64) shape.Point { return p.clampedAt(float64(place+1), load) }
	var line, band []shape.Point
	last := len(o.Order) - 1
	for i, steps := 0, max(min(last, 64), 1); i <= steps; i++ {
		place := i * last / steps
		load, sd := m.Prediction.Load[o.Order[place]], m.Prediction.LoadSD[o.Order[place]]
		line, band = append(line, at(place, load)), append(band, at(place, load+2*sd), at(place, load-2*sd))
	}
	c.Band(t.Tint(t.Accent), band...)
	p.Axes(c)
	p.level(c, 1, t.Muted)
	if m.Stats != nil {
		radius := shape.Clamp(p.Area.W/float64(len(o.Order))/2, 1.6, 4.5)
		for place := 0; place <= last; place += o.Stride() {
			color, server := t.Muted.Alpha(0.7), o.Order[place]
			if o.Palette.Colorful() {
				color = o.Palette.Color(server)
			}
			c.Dot(at(place, m.Stats.Servers[server].Load), radius, color)
		}
	}
	c.Line(2, t.Accent, labels.avoid(line)...)
	if m.Stats == nil {
		return
	}
	for _, place := range o.Marked {
		server := o.Order[place]
		load, color := m.Stats.Servers[server].Load, o.Palette.Own(server)
		c.Dot(at(place, load), 6, t.Card)
		c.Dot(at(place, load), 4.5, color)
		labels.reserve(at(place, load), 4)
		labels.labelPoint(o.Palette.Role(server)+" "+format.Times(load), t.Small().Strong().In(t.Legible(color)), 8, at(place, load))
	}
}
