package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
)

// A Track is the path that a ring is drawn along: a line, a circle, or a line
// part way through bending into one. A place on it is t, from 0 to 1 along it,
// and a height above it, which on the circle is outward.
type Track struct {
	// Origin is where t is 0. The track starts to the right and bends clockwise.
	Origin shape.Point
	Length float64
	// Turn is the angle that it turns through: 0 for a line, 2π for a circle.
	Turn float64
}

// Line returns the straight track along the top of r.
func Line(r shape.Rect) Track { return Track{Origin: shape.Pt(r.X, r.Y), Length: r.W} }

// Circle returns the track that starts at the top of a circle.
func Circle(center shape.Point, radius float64) Track {
	return Track{center.Add(0, -radius), 2 * math.Pi * radius, 2 * math.Pi}
}

// Bent returns the largest track centered in r that is bent by a fraction of a full circle.
func Bent(r shape.Rect, bend float64) Track {
	unit := Track{Length: 1, Turn: 2 * math.Pi * bend}
	var left, right, bottom float64
	const samples = 96
	for i := range samples + 1 {
		p := unit.At(float64(i)/samples, 0)
		left, right, bottom = min(left, p.X), max(right, p.X), max(bottom, p.Y)
	}
	length := min(r.W/(right-left), r.H/max(bottom, 1e-9))
	return Track{r.Center().Add(-length*(left+right)/2, -length*bottom/2), length, unit.Turn}
}

// lowered returns the track that runs below k, or inside it.
func (k Track) lowered(drop float64) Track {
	return Track{k.Origin.Add(0, drop), k.LengthAt(-drop), k.Turn}
}

// Straight reports whether the track is a line.
func (k Track) Straight() bool { return k.Turn < 1e-3 }

// Radius returns the radius of a track that is not Straight.
func (k Track) Radius() float64 { return k.Length / k.Turn }

// Center returns the center of a track that is not Straight.
func (k Track) Center() shape.Point { return k.Origin.Add(0, k.Radius()) }

// LengthAt returns the track's length at a height.
func (k Track) LengthAt(height float64) float64 { return k.Length + k.Turn*height }

// At returns the point at a place.
func (k Track) At(t, height float64) shape.Point {
	low, _ := k.Across(t, height, height)
	return low
}

// Across returns the points at two heights of one t.
func (k Track) Across(t, low, high float64) (a, b shape.Point) {
	if k.Straight() {
		return k.Origin.Add(t*k.Length, -low), k.Origin.Add(t*k.Length, -high)
	}
	sin, cos := math.Sincos(k.Turn * t)
	radius := k.Radius()
	return k.Origin.Add((radius+low)*sin, radius-(radius+low)*cos), k.Origin.Add((radius+high)*sin, radius-(radius+high)*cos)
}

// Locate is the inverse of At. Off the ends of the track, t is below 0 or above 1.
func (k Track) Locate(p shape.Point) (t, height float64) {
	if k.Straight() {
		return (p.X - k.Origin.X) / k.Length, k.Origin.Y - p.Y
	}
	center := k.Center()
	angle := math.Atan2(p.X-center.X, center.Y-p.Y)
	if angle < 0 {
		angle += 2 * math.Pi
	}
	return angle / k.Turn, p.Distance(center) - k.Radius()
}

// steps returns how many straight pieces draw the track from t0 to t1 smoothly.
func (k Track) steps(t0, t1 float64) int { return 1 + int(math.Abs(t1-t0)*k.Turn/0.05) }

// Fill fills the track from t0 to t1 between two heights.
func (k Track) Fill(c *shape.Canvas, t0, t1, low, high float64, color shape.Color) {
	if t1 <= t0 {
		return
	}
	if k.Straight() {
		c.Fill(shape.Box(k.Origin.X+t0*k.Length, k.Origin.Y-high, (t1-t0)*k.Length, high-low), 0, color)
		return
	}
	k.band(c, t0, t1, low, high, k.steps(t0, t1), color)
}

// band is Fill for a curved track, in a given number of straight steps.
func (k Track) band(c *shape.Canvas, t0, t1, low, high float64, steps int, color shape.Color) {
	pairs := make([]shape.Point, 0, 100) // a constant size stays on the stack
	for i := range steps + 1 {
		a, b := k.Across(shape.Lerp(t0, t1, float64(i)/float64(steps)), low, high)
		pairs = append(pairs, a, b)
	}
	c.Band(color, pairs...)
}

// Path returns the points of the track from t0 to t1 at a height.
func (k Track) Path(t0, t1, height float64) []shape.Point {
	steps := k.steps(t0, t1)
	path := make([]shape.Point, steps+1)
	for i := range path {
		path[i] = k.At(shape.Lerp(t0, t1, float64(i)/float64(steps)), height)
	}
	return path
}

// Tick draws a line across the track between two heights.
func (k Track) Tick(c *shape.Canvas, t, low, high, width float64, color shape.Color) {
	a, b := k.Across(t, low, high)
	if k.Straight() {
		c.Fill(shape.Box(a.X-width/2, b.Y, width, a.Y-b.Y), 0, color)
	} else {
		c.Line(width, color, a, b)
	}
}
