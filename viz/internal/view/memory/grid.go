package memory

import (
	"cmp"

	"ringscope/viz/internal/chart"
	"ringscope/viz/internal/footprint"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
)

// A matrix has a cell for each combination: the first features choose its
// column and the rest its row, so that every new feature doubles it.
type matrix struct {
	area          shape.Rect
	columns, rows int
}

// The room that a cell needs for its figures, and that the headings take.
const (
	figuresW, figuresH = 52, 30
	headingH           = 18
	letterW            = 8.5
)

// fitMatrix lays out the rings of some features in r, with cells as roomy as can be.
func fitMatrix(r shape.Rect, features int) matrix {
	var best matrix
	bestRoom := -1.0
	for across := features; across >= 0; across-- {
		m := matrix{area: r, columns: 1 << across, rows: 1 << (features - across)}
		if m.columns > 1 {
			m.area.CutTop(headingH)
		}
		if m.rows > 1 {
			m.area.CutLeft(14 + letterW*float64(features-across))
		}
		cell := m.cell(0)
		room := min(cell.W/1.3, cell.H)
		if cell.W >= figuresW && cell.H >= figuresH {
			room += r.H
		}
		if room > bestRoom && cell.W >= letterW*float64(across) {
			best, bestRoom = m, room
		}
	}
	return best
}

func (m matrix) cell(c footprint.Combination) shape.Rect {
	return m.area.Row(int(c)/m.columns, m.rows, 0).Column(int(c)%m.columns, m.columns, 0)
}

func (m matrix) at(p shape.Point) footprint.Combination {
	column := shape.Clamp((p.X-m.area.X)/m.area.W*float64(m.columns), 0, float64(m.columns-1))
	row := shape.Clamp((p.Y-m.area.Y)/m.area.H*float64(m.rows), 0, float64(m.rows-1))
	return footprint.Combination(int(row)*m.columns + int(column))
}

// grid draws every ring, and returns the one that is hovered, or else picked.
func (s *scene) grid(r shape.Rect) footprint.Combination {
	t, m := s.Theme, fitMatrix(r, len(s.set.Features.Names))
	state := s.Interact(ui.Control{
		ID: "features.rings", Role: ui.RolePicture, Label: format.Plural(s.falls.Rings, "ring"), Value: s.describe(s.picked()), Rect: m.area,
	})
	if state.Clicked {
		s.Scenario.Memory.Picked = int(m.at(s.Pointer()))
	}
	if state.Focused {
		s.gridKeys(m)
	}
	shown := s.picked()
	if state.Hovered && !s.KeyboardOn(state) {
		shown, s.Cursor = m.at(s.Pointer()), ui.CursorHand
		s.Fill(m.cell(shown), ui.Corner, t.Well)
	}
	picked := m.cell(s.picked())
	s.Panel(picked, min(ui.Corner, picked.H/4), t.Tint(t.Accent), t.Accent)
	s.FocusRing(state, picked, ui.Corner)
	s.headings(m, r, shown)
	for c := range s.set.Rings {
		s.ringCell(m.cell(footprint.Combination(c)), footprint.Combination(c))
	}
	return shown
}

func (s *scene) gridKeys(m matrix) {
	column, row := int(s.picked())%m.columns, int(s.picked())/m.columns
	switch {
	case s.Key("ArrowLeft"):
		column = max(column-1, 0)
	case s.Key("ArrowRight"):
		column = min(column+1, m.columns-1)
	case s.Key("ArrowUp"):
		row = max(row-1, 0)
	case s.Key("ArrowDown"):
		row = min(row+1, m.rows-1)
	case s.Key("Enter"):
		s.open(s.picked())
		return
	default:
		return
	}
	s.Scenario.Memory.Picked = row*m.columns + column
}

// headings names the features that each column and row needs.
func (s *scene) headings(m matrix, r shape.Rect, lit footprint.Combination) {
	heading := func(c footprint.Combination, on bool, box shape.Rect) {
		style := s.Theme.Small().Centered()
		if on {
			style = style.Strong().In(s.Theme.Ink)
		}
		s.Text(cmp.Or(c.Letters(), "–"), box.Center(), style)
	}
	for column := 0; column < m.columns && m.columns > 1; column++ {
		cell := m.cell(footprint.Combination(column))
		heading(footprint.Combination(column), int(lit)%m.columns == column, shape.Box(cell.X, r.Y, cell.W, headingH-4))
	}
	for row := 0; row < m.rows && m.rows > 1; row++ {
		c := footprint.Combination(row * m.columns)
		if cell := m.cell(c); cell.H >= 12 {
			heading(c, int(lit)/m.columns == row, shape.Box(r.X, cell.Y, m.area.X-r.X-4, cell.H))
		}
	}
}

// emblem draws a ring's emblem in r, its discs to the scale of the ring of all servers.
func (s *scene) emblem(r shape.Rect, c footprint.Combination) {
	fall := s.set.Rings[c].Fall(s.Scenario.Memory)
	full := max(s.falls.Ring.Before, s.falls.Ring.After)
	emblem := chart.FeatureRing{
		Theme: s.Theme, Features: len(s.set.Features.Names), Needs: c,
		Before: min(fall.Before/full, 1), After: min(fall.After/full, 1),
	}
	emblem.Draw(&s.Canvas, r.Center(), min(r.W, r.H)/2)
}

// ringCell draws a ring with as many of its figures as there is room for.
func (s *scene) ringCell(r shape.Rect, c footprint.Combination) {
	t, ring := s.Theme, s.set.Rings[c]
	if !ring.Exists() {
		if r.W >= 60 && r.H >= figuresH {
			s.Label("no ring", r, t.Small().Centered())
		} else {
			s.Dot(r.Center(), 1.5, t.Grey)
		}
		return
	}
	if r.W < figuresW || r.H < figuresH {
		s.emblem(r.Inset(1.5, 1.5), c)
		return
	}
	variant, bytes := s.shown(ring)
	size, note := t.Small().Strong().In(t.Ink), t.Small()
	lines, lineH := []string{format.Bytes(bytes), cv(variant)}, 14.0
	textW := float64(figuresW)
	if r.W >= 120 && r.H >= 96 {
		size.Size, lineH, textW = 14, 17, 80
		lines = []string{lines[0], "CV " + lines[1]}
		if variant.Measured {
			lines = append(lines, "theory "+format.Percent(variant.PredictedCV))
		}
	} else if r.W >= 76 && r.H >= 56 || r.W >= 120 {
		lines[1], textW = "CV "+lines[1], 72
	}
	textH := lineH * 2
	if lineH > 14 {
		textH += lineH
	}

	// The emblem goes above the figures or beside them, wherever it comes out larger.
	const padding, largest = 5, 150
	above, beside := min(r.H-textH-2*padding, r.W-2*padding, largest), min(r.W-textW-2*padding, r.H-padding, largest)
	block := shape.Around(r.Center(), r.W, textH)
	switch {
	case max(above, beside) < 10:
		size, note = size.Centered(), note.Centered()
	case above >= beside:
		block = shape.Around(r.Center(), r.W, above+2+textH)
		s.emblem(block.CutTop(above), c)
		block.CutTop(3)
		size, note = size.Centered(), note.Centered()
	default:
		block = shape.Around(r.Center(), beside+padding+textW, textH)
		s.emblem(shape.Around(block.CutLeft(beside).Center(), beside, beside), c)
		block.CutLeft(padding)
	}
	for i, line := range lines {
		style := note
		if i == 0 {
			style = size
		}
		row := block.CutTop(lineH)
		s.Text(line, shape.Pt(row.X+row.W*float64(style.Align)/2, row.Center().Y), style)
	}
}
