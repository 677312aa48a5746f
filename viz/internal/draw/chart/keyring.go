package chart

import (
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/result"
)

// drawRing draws the ring of a KeyMoves with its keys, and returns the radius that is left free inside.
func (k KeyMoves) drawRing(c *shape.Canvas, r shape.Rect) float64 {
	const keyRows = 3
	side := min(r.W, r.H)
	head, margin := shape.Clamp(side*0.032, minTaggedRadius, 15), 4.0
	if k.Moves.Whole.Points != nil {
		margin = 2*head + 10
	}
	radius := side/2 - margin
	track, band := Circle(r.Center(), radius), shape.Clamp(radius*0.14, 8, 32)
	if k.Moves.Whole.Points == nil {
		band *= 0.6 // it has no regions to show
	}
	k.drawBand(c, track, band)
	k.drawPins(c, track, head)

	keys := k.Moves.Sample
	dot := shape.Clamp(track.LengthAt(-1.8*band)/float64(len(keys))*0.68, 1.5, 5.5)
	pitch := 2*dot + 0.6
	// A key whose hash changes slides to its new place, the short way round.
	slide := Smoothstep((k.Progress - flightsStart) / (1 - flightsStart))
	for _, moving := range []bool{false, true} {
		for i := range keys {
			if key := &keys[i]; key.Moves() == moving {
				t := (float64(key.Position[0]) + slide*float64(int64(key.Position[1]-key.Position[0]))) / positions
				k.drawKey(c, key, track.At(t, -band-3-dot-pitch*float64(i%keyRows)), dot)
			}
		}
	}
	return radius - band - 4 - keyRows*pitch
}

// drawBand draws the regions in pale colors, and those that change owner in the full color of the new one.
func (k KeyMoves) drawBand(c *shape.Canvas, track Track, band float64) {
	t, pair, changed := k.Palette.Theme, &k.Moves.Whole, k.pointsChanged()
	if pair.Points == nil {
		k.drawDenseBand(c, track, band)
		return
	}
	fill := func(bits int, first, last uint64, color shape.Color) {
		WholeRing(bits).Pieces(first, last, func(t0, t1 float64) { track.Fill(c, t0, t1, -band, 0, color) })
	}
	for v, opacity := range []float64{math.Ceil(1 - changed), changed} {
		if side := pair.Sides[v]; opacity > 0 {
			for _, region := range side.Regions {
				fill(side.Bits, region.First, region.Last, k.serverColor(region.Owner).Mix(t.Card, 0.55*changed).Alpha(opacity))
			}
		}
	}
	for _, h := range pair.Handovers {
		color := k.serverColor(h.Owner[1])
		if color == t.Grey {
			color = t.Servers[5]
		}
		fill(64, h.First, h.Last, color.Alpha(changed))
	}
	width := shape.Clamp(track.Length/float64(len(pair.Points))/8, 0.5, 2)
	for _, point := range pair.Points {
		track.Tick(c, float64(point.Position)/positions, -band-0.5, 0.5, width, t.Card.Alpha(k.presence(point)))
	}
}

// MaxMarkedShare is the share of keys past which they move everywhere, so that marks would say nothing.
const MaxMarkedShare = 0.3

// drawDenseBand marks where keys move on a ring whose regions are too thin to draw.
func (k KeyMoves) drawDenseBand(c *shape.Canvas, track Track, band float64) {
	t, bins := k.Palette.Theme, k.Moves.Whole.Moved
	track.Fill(c, 0, 1, -band, 0, t.PaleGrey)
	if k.Moves.Comparison.Diff.Moved > MaxMarkedShare || k.Moves.Comparison.Diff.Sampled > 0 {
		return
	}
	color := t.Servers[5]
	if gaining := k.Moves.Gaining; gaining.Count == 1 && k.serverColor(gaining.Top[0].Server) != t.Grey {
		color = k.serverColor(gaining.Top[0].Server)
	}
	for i, moved := range bins {
		if moved > 0 {
			// A whole bin in color would look like far more keys than move in it.
			n := float64(len(bins))
			half := max(float64(moved)/n, 0.6/track.Length) / 2
			middle := (float64(i) + 0.5) / n
			track.Fill(c, middle-half, middle+half, -band, 0, t.PaleGrey.Mix(color, k.pointsChanged()*0.9))
		}
	}
}

// presence returns how far a point is on the ring now, from 0 to 1.
func (k KeyMoves) presence(point result.PairPoint) float64 {
	return [...]float64{result.Kept: 1, result.Added: k.pointsChanged(), result.Dropped: 1 - k.pointsChanged()}[point.Membership]
}

// drawPins gives every point a labelled pin if there is room, or else the points that
// change, or else those that stay. The other points get a small pin.
func (k KeyMoves) drawPins(c *shape.Canvas, track Track, head float64) {
	points, height := k.Moves.Whole.Points, head+8
	pitch := (2*head + 3) / track.LengthAt(height)
	room, kept := int(0.8/pitch), 0
	for _, point := range points {
		if point.Membership == result.Kept {
			kept++
		}
	}
	var labelled []result.PairPoint
	var places []float64
	small := shape.Clamp(track.Length/float64(max(len(points), 1))*0.3, 1.5, 3.5)
	for _, point := range points {
		t, changedFit := float64(point.Position)/positions, len(points)-kept <= room
		if len(points) <= room || point.Membership != result.Kept && changedFit || point.Membership == result.Kept && !changedFit && kept <= room {
			labelled, places = append(labelled, point), append(places, t)
		} else {
			k.drawPin(c, point, track.At(t, 0), track.At(t, small+2), small)
		}
	}
	spreadAround(places, pitch)
	for i, point := range labelled {
		k.drawPin(c, point, track.At(float64(point.Position)/positions, 0), track.At(places[i], height), head)
	}
}

// spreadAround pushes sorted places on a circle of length 1 apart until they are about pitch apart.
func spreadAround(places []float64, pitch float64) {
	for round, crowded := 0, len(places) > 1; crowded && round < 200; round++ {
		crowded = false
		for i := range places {
			next := (i + 1) % len(places)
			gap := places[next] - places[i]
			if next == 0 {
				gap++
			}
			if lack := pitch - gap; lack > pitch/50 {
				places[i], places[next], crowded = places[i]-lack/2, places[next]+lack/2, true
			}
		}
	}
}

func (k KeyMoves) drawPin(c *shape.Canvas, point result.PairPoint, foot, head shape.Point, radius float64) {
	pin := changePin{Foot: foot, Head: head, Radius: radius, Color: k.serverColor(point.Server), Tag: k.Palette.Tag(point.Server)}
	pin.draw(c, k.Palette.Theme, point.Membership, k.pointsChanged())
}

// A changePin is the pin of a point in a picture of a change.
type changePin struct {
	Foot, Head shape.Point
	Radius     float64
	Color      shape.Color
	Tag        string
}

// draw draws the pin when so much of the change has happened. A new one grows and
// has an outline, and a dropped one turns hollow and is struck out.
func (p changePin) draw(c *shape.Canvas, t *theme.Theme, membership result.Membership, changed float64) {
	fill, tagged := p.Color, p.Radius >= minTaggedRadius && len(p.Tag) == 1
	switch {
	case membership == result.Added && changed == 0:
		return
	case membership == result.Added:
		p.Head, p.Radius, tagged = p.Foot.Toward(p.Head, changed), p.Radius*changed, tagged && changed > 0.9
	case membership == result.Dropped:
		fill = fill.Mix(t.Card, changed)
	}
	c.Line(shape.Clamp(p.Radius/5, 1, 2), p.Color, p.Foot, p.Head)
	if membership == result.Added {
		c.Dot(p.Head, p.Radius+min(p.Radius/4, 1.8), t.Ink)
	}
	c.Dot(p.Head, p.Radius, fill)
	if tagged {
		c.Text(p.Tag, p.Head, shape.Style{Size: max(math.Round(p.Radius*1.1), 12), Bold: true, Color: theme.On(fill), Align: shape.Center})
	}
	if membership != result.Dropped || changed == 0 {
		return
	}
	half, ink := p.Radius*0.85, t.Warning.Alpha(changed)
	if tagged {
		c.Circle(p.Head, p.Radius, 1.5, p.Color)
		c.Line(2, ink, p.Head.Add(-half, half), p.Head.Add(half, -half))
		return
	}
	half = min(half, 4.5)
	c.Line(1.4, ink, p.Head.Add(-half, half), p.Head.Add(half, -half))
	c.Line(1.4, ink, p.Head.Add(-half, -half), p.Head.Add(half, half))
}
