package memory

import (
	"cmp"
	"time"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/footprint"
	"ringscope/viz/internal/ui"
)

const ringsID = "features.rings"

// A matrix has a cell for each combination: the first features choose its
// column and the rest its row, so that every new feature doubles it.
type matrix struct {
	area          shape.Rect
	columns, rows int
}

// The room that the headings take.
const headingH, letterW = 18, 8.5

// fitMatrix lays out the rings of some features in r, with the largest possible cells.
func fitMatrix(r shape.Rect, features int) matrix {
	best := matrix{area: r, columns: 1, rows: 1 << features}
	bestRoom := -1.0
	for across := features; across >= 0; across-- {
		m := matrix{area: r, columns: 1 << across, rows: 1 << (features - across)}
		if m.columns > 1 {
			m.area.CutTop(headingH)
		}
		if m.rows > 1 {
			m.area.CutLeft(max(8+letterW*float64(features-across), 36))
		}
		cell := m.cell(0)
		room := min(cell.W/1.3, cell.H)
		if fitsFigures(cell) {
			room += r.H
		}
		if room > bestRoom && cell.W >= letterW*float64(across) {
			best, bestRoom = m, room
		}
	}
	return best
}

func (m matrix) count() int { return m.columns * m.rows }

func (m matrix) cell(c footprint.Combination) shape.Rect {
	return m.area.Row(int(c)/m.columns, m.rows, 0).Column(int(c)%m.columns, m.columns, 0)
}

func (m matrix) at(p shape.Point) footprint.Combination {
	column := shape.Clamp((p.X-m.area.X)/m.area.W*float64(m.columns), 0, float64(m.columns-1))
	row := shape.Clamp((p.Y-m.area.Y)/m.area.H*float64(m.rows), 0, float64(m.rows-1))
	return footprint.Combination(int(row)*m.columns + int(column))
}

// grid draws every ring, and returns the one that is hovered, or else picked.
func (s *scene) grid(r shape.Rect, m matrix) footprint.Combination {
	t := s.UI.Theme
	state := s.ringsControl(m.area)
	if state.Clicked {
		s.Scenario.Memory.Picked = int(m.at(s.UI.Pointer()))
	}
	s.gridKeys(state, m)
	shown := s.picked()
	if state.Hovered && !s.UI.KeyboardOn(state) {
		shown, s.UI.Cursor = m.at(s.UI.Pointer()), ui.CursorHand
	}
	picked, layout := m.cell(s.picked()), layOutCell(m.cell(0))
	corner := min(ui.Corner, picked.H/4)
	s.UI.Fill(picked, corner, t.Tint(t.Accent))
	s.headings(m, r, shown)
	s.cells(m, layout)
	if shown != s.picked() {
		s.UI.Outline(m.cell(shown), corner, 1, t.Muted)
	}
	if layout.icon > 0 {
		s.UI.Outline(picked, corner, 1, t.Accent)
	} else {
		s.UI.Outline(picked.Inset(-1, -1), corner, 2, t.Ink) // the accent is hard to see among shaded cells
	}
	s.UI.FocusRing(state, picked, corner)
	return shown
}

// A transition remembers the previous matrix, so that a new feature's cells can slide out of the old ones.
type transition struct {
	from, to matrix
	since    time.Duration
}

func (s *scene) cells(m matrix, layout cellLayout) {
	transition := s.transition
	if transition.to.count() != m.count() {
		transition.from, transition.since = transition.to, s.UI.Now
	}
	transition.to, transition.from.area = m, m.area
	progress := 1.0
	if transition.from.count() > 0 {
		progress = s.UI.Progress(transition.since, ui.EaseTime)
	}
	for i := range s.set.Rings {
		c, opacity := footprint.Combination(i), 1.0
		cell := m.cell(c)
		if progress < 1 {
			parent := transition.from.cell(footprint.Combination(i % transition.from.count()))
			cell = shape.Around(parent.Center().Toward(cell.Center(), progress), cell.W, cell.H)
			if i >= transition.from.count() {
				opacity = progress
			}
		}
		s.UI.Faded(opacity, func() { s.ringCell(cell, c, layout) })
	}
}

// ringsControl registers the control that stands for all the rings, in the grid or the table. Enter opens the picked one.
func (s *scene) ringsControl(r shape.Rect) ui.Response {
	state := s.UI.Interact(ui.Control{
		ID: ringsID, Role: ui.RolePicture, Label: format.Plural(s.totals.Rings, "ring"), Value: s.describe(s.picked()), Rect: r,
	})
	if state.Focused && s.UI.Key("Enter") {
		s.open(s.picked())
	}
	return state
}

func (s *scene) gridKeys(state ui.Response, m matrix) {
	right, down := s.KeyStep(state, "ArrowLeft", "ArrowRight"), s.KeyStep(state, "ArrowUp", "ArrowDown")
	if right != 0 || down != 0 {
		column, row := int(s.picked())%m.columns+right, int(s.picked())/m.columns+down
		s.Scenario.Memory.Picked = min(max(row, 0), m.rows-1)*m.columns + min(max(column, 0), m.columns-1)
	}
}

// headings names the features that each column and row needs.
func (s *scene) headings(m matrix, r shape.Rect, lit footprint.Combination) {
	heading := func(c footprint.Combination, on bool, box shape.Rect) {
		style := s.UI.Theme.Small().Centered()
		if on {
			style = style.Strong().In(s.UI.Theme.Ink)
		}
		name := cmp.Or(c.Letters(), "none")
		if c != 0 && s.set.Features.Named {
			name = s.fittedRingName(c, style.Strong(), box.W-8)
		}
		s.UI.Text(name, box.Center(), style)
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
