package chart

import (
	"math"
	"slices"
	"sort"

	"ringscope/viz/internal/draw/shape"
)

// A labeller places labels on a plot so that they cover no other label and, if
// possible, no line. A label that fits nowhere is left out.
type labeller struct {
	canvas *shape.Canvas
	area   shape.Rect
	// background is put behind a label that has to cross a line.
	background shape.Color
	occupied   []shape.Rect
	lines      [][]shape.Point // each from left to right
}

func newLabeller(c *shape.Canvas, p Plot) *labeller {
	return &labeller{canvas: c, area: p.Area, background: p.theme.Card.Alpha(0.85)}
}

// avoid keeps labels off a line, and returns it.
func (l *labeller) avoid(line []shape.Point) []shape.Point {
	l.lines = append(l.lines, line)
	return line
}

// dropLine draws a dashed line from a point down to the x axis, and returns its lower end.
func (l *labeller) dropLine(from shape.Point, color shape.Color) shape.Point {
	foot := shape.Pt(from.X, l.area.Bottom())
	l.canvas.Dashed(1, color, l.avoid([]shape.Point{from, foot})...)
	return foot
}

// reserve keeps labels off a mark.
func (l *labeller) reserve(at shape.Point, radius float64) {
	l.occupied = append(l.occupied, shape.Around(at, 2*radius, 2*radius))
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

// labelSides are the directions in which a label may lie from its anchor, the preferred first.
var labelSides = [...]shape.Point{{X: 1, Y: -1}, {X: -1, Y: -1}, {X: -1, Y: 1}, {X: 1, Y: 1}, {Y: -1}, {Y: 1}, {X: 1}, {X: -1}}

// labelPoint writes text at a distance from the first of the anchors that has room.
func (l *labeller) labelPoint(text string, style shape.Style, distance float64, anchors ...shape.Point) {
	size := style.Bounds(text, shape.Point{})
	var fallback shape.Rect // the first place that only crosses a line
	for _, anchor := range anchors {
		for _, lift := range [...]float64{0, 14, 36} {
			for _, side := range labelSides {
				gap := distance / math.Hypot(side.X, side.Y)
				box := shape.Around(anchor.Add(side.X*(gap+size.W/2), side.Y*(gap+lift+size.H/2)), size.W, size.H)
				inside := box.X >= l.area.X+2 && box.Right() <= l.area.Right() && box.Y >= l.area.Y && box.Bottom() <= l.area.Bottom()-1
				switch {
				case !inside || slices.ContainsFunc(l.occupied, box.Overlaps):
				case !l.crossesLine(box.Inset(-2, -1)):
					l.write(text, style, box)
					l.leaderLine(box, anchor, distance, style.Color)
					return
				case fallback.Empty():
					fallback = box
				}
			}
		}
	}
	if !fallback.Empty() {
		l.canvas.Fill(fallback.Inset(-3, -1), 3, l.background)
		l.write(text, style, fallback)
	}
}

// leaderLine joins a label to its anchor if they are clearly more than distance apart.
func (l *labeller) leaderLine(box shape.Rect, anchor shape.Point, distance float64, color shape.Color) {
	from := nearestIn(box.Inset(-2, -2), anchor)
	if length := from.Distance(anchor); length > distance+4 {
		l.canvas.Line(1, color.Alpha(0.6), from, anchor.Toward(from, (distance-3)/length))
	}
}

// labelLine writes text beside a line, in its last third, as near its right end as there is room.
func (l *labeller) labelLine(text string, style shape.Style, line []shape.Point) {
	shown := slices.DeleteFunc(slices.Clone(line), func(p shape.Point) bool { return !l.area.Contains(p) })
	var anchors []shape.Point
	for i := len(shown) - 1 - len(shown)/50; i >= len(shown)*2/3 && i >= 0; i -= max(len(shown)/20, 1) {
		anchors = append(anchors, shown[i])
	}
	l.labelPoint(text, style, 6, anchors...)
}

func (l *labeller) write(text string, style shape.Style, box shape.Rect) {
	l.canvas.Text(text, box.Center(), style.Centered())
	l.occupied = append(l.occupied, box.Inset(-4, -2))
}
