package chart

import (
	"iter"
	"math"
	"slices"
	"sort"

	"ringscope/viz/internal/shape"
)

// A labeller puts labels on a plot where they cover no other label and, if it
// can, no line. A label with no room is left out.
type labeller struct {
	canvas *shape.Canvas
	area   shape.Rect
	// ground is put behind a label that has to cross a line.
	ground shape.Color
	taken  []shape.Rect
	lines  [][]shape.Point // each from left to right
}

func newLabeller(c *shape.Canvas, p Plot) *labeller {
	return &labeller{canvas: c, area: p.Area, ground: p.theme.Card.Alpha(0.85)}
}

// avoid keeps labels off a line, and returns it.
func (l *labeller) avoid(line []shape.Point) []shape.Point {
	l.lines = append(l.lines, line)
	return line
}

// drop draws a dashed line from a point down to the x axis, and returns its foot.
func (l *labeller) drop(from shape.Point, color shape.Color) shape.Point {
	foot := shape.Pt(from.X, l.area.Bottom())
	l.canvas.Dashed(1, color, l.avoid([]shape.Point{from, foot})...)
	return foot
}

// reserve keeps labels off a mark.
func (l *labeller) reserve(at shape.Point, radius float64) {
	l.taken = append(l.taken, shape.Around(at, 2*radius, 2*radius))
}

func (l *labeller) crossesLine(r shape.Rect) bool {
	for _, line := range l.lines {
		first := sort.Search(len(line), func(i int) bool { return line[i].X >= r.X })
		for i := max(first, 1); i < len(line) && line[i-1].X <= r.Right(); i++ {
			if a, b := line[i-1].Y, line[i].Y; min(a, b) <= r.Bottom() && max(a, b) >= r.Y {
				return true
			}
		}
	}
	return false
}

// placesAround yields where a label of a size might stand by an anchor, the nearest first.
func placesAround(anchor shape.Point, size shape.Rect, distance float64) iter.Seq[shape.Rect] {
	sides := [...]shape.Point{{X: 1, Y: -1}, {X: -1, Y: -1}, {X: -1, Y: 1}, {X: 1, Y: 1}, {Y: -1}, {Y: 1}, {X: 1}, {X: -1}}
	return func(yield func(shape.Rect) bool) {
		for _, lift := range [...]float64{0, 14} {
			for _, side := range sides {
				gap := distance / math.Hypot(side.X, side.Y)
				if !yield(shape.Around(anchor.Add(side.X*(gap+size.W/2), side.Y*(gap+lift+size.H/2)), size.W, size.H)) {
					return
				}
			}
		}
	}
}

// beside writes text next to the first of the anchors that has room, at a distance.
func (l *labeller) beside(text string, style shape.Style, distance float64, anchors ...shape.Point) {
	size := style.Bounds(text, shape.Point{})
	var fallback shape.Rect
	for _, anchor := range anchors {
		for box := range placesAround(anchor, size, distance) {
			inside := box.X >= l.area.X+2 && box.Right() <= l.area.Right() && box.Y >= l.area.Y && box.Bottom() <= l.area.Bottom()-1
			switch {
			case !inside || slices.ContainsFunc(l.taken, box.Overlaps):
			case !l.crossesLine(box.Inset(-2, -1)):
				l.write(text, style, box)
				return
			case fallback.Empty():
				fallback = box
			}
		}
	}
	if !fallback.Empty() {
		l.canvas.Fill(fallback.Inset(-3, -1), 3, l.ground)
		l.write(text, style, fallback)
	}
}

// along writes text beside a line, as near its right end as there is room.
func (l *labeller) along(text string, style shape.Style, line []shape.Point) {
	shown := slices.DeleteFunc(slices.Clone(line), func(p shape.Point) bool { return !l.area.Contains(p) })
	var anchors []shape.Point
	for i := len(shown) - 1 - len(shown)/50; i >= 0; i -= max(len(shown)/16, 1) {
		anchors = append(anchors, shown[i])
	}
	l.beside(text, style, 6, anchors...)
}

func (l *labeller) write(text string, style shape.Style, box shape.Rect) {
	l.canvas.Text(text, box.Center(), style.Centered())
	l.taken = append(l.taken, box.Inset(-4, -2))
}

// verticalGrid draws a rule at each power of ten of a logarithmic x axis.
func (p Plot) verticalGrid(c *shape.Canvas) {
	for x := math.Pow(10, math.Ceil(math.Log10(p.X.Min)-1e-9)); x <= p.X.Max*(1+1e-9); x *= 10 {
		c.VLine(p.At(x, p.Y.Min).X, p.Area.Y, p.Area.Bottom(), p.theme.Rule)
	}
}

// measuredDot draws a measurement; one from a stand-in ring is hollow.
func (p Plot) measuredDot(c *shape.Canvas, at shape.Point, radius float64, hollow bool) {
	c.Dot(at, radius+1.5, p.theme.Card)
	if hollow {
		c.Circle(at, radius, 1.5, p.theme.Ink)
	} else {
		c.Dot(at, radius, p.theme.Ink)
	}
}

// A RingMark is the ring on screen, as a point of a plot.
type RingMark struct {
	X, Y float64
	// Measured is false while Y is only a prediction.
	Measured bool
}

// ringMark circles the ring on screen, at the plot's edge if it lies beyond, and labels it.
func (p Plot) ringMark(c *shape.Canvas, labels *labeller, m RingMark, label string) {
	const radius = 10
	t, a := p.theme, p.Area
	exact := p.At(m.X, m.Y)
	at := shape.Pt(shape.Clamp(exact.X, a.X, a.Right()), shape.Clamp(exact.Y, a.Y, a.Bottom()))
	if m.Measured && at == exact {
		p.measuredDot(c, at, 4, false)
	}
	c.Circle(at, radius, 2, t.Warning)
	labels.reserve(at, radius*0.7)
	labels.beside(label, t.Note().Strong().In(t.Warning), radius+4, at)
}
