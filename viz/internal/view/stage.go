package view

import (
	"slices"

	"ringscope/viz/internal/draw/shape"
)

// A Picture is a card as it was drawn in this pass.
type Picture struct {
	ID, Title string
	Bounds    shape.Rect
	from, to  int
}

// A stage is the room that cards share, and that an enlarged one fills.
type stage struct {
	room     shape.Rect
	pictures []Picture
	cardIDs  []string
	growing  string // the card that is enlarged, or shrinking back
	grown    float64
	// borrowing collects the cards, while another view borrows them.
	borrowing *Borrowed
}

func (s *stage) begin(e *Env) {
	target := 0.0
	if id := e.Scenario.Camera.Enlarged; id != "" && slices.Contains(s.cardIDs, id) {
		s.growing, target = id, 1
	}
	if s.cardIDs == nil {
		e.Redraw() // only the first pass tells which cards there are
	}
	s.grown = e.Ease("stage", target)
	if e.Covered = (shape.Rect{}); s.grown == 1 {
		e.Covered = s.room
	}
	s.pictures, s.cardIDs = s.pictures[:0], s.cardIDs[:0]
}

// SetStage says which room an enlarged card fills; the shell starts it as the whole scene.
func (e *Env) SetStage(r shape.Rect) { e.stage.room = r }

// Enlarged reports whether some card fills the stage.
func (e *Env) Enlarged() bool { return e.stage.grown == 1 }

// ToggleEnlarged enlarges a card, or shrinks it back.
func (e *Env) ToggleEnlarged(id string) {
	if e.Scenario.Camera.Enlarged == id {
		id = ""
	}
	e.Scenario.Camera.Enlarged = id
}

// Pictures returns the cards drawn so far in this pass.
func (e *Env) Pictures() []Picture { return e.stage.pictures }

// ShapesOf returns the shapes of a picture, which are valid until the pass ends.
func (e *Env) ShapesOf(p Picture) []shape.Shape {
	shapes := append([]shape.Shape{{Kind: shape.KindBox, Rect: p.Bounds, Color: e.Theme.Card}}, e.Shapes[p.from:p.to]...)
	// On screen, every clip is also cut to what the scrolled scene shows.
	for i, s := range shapes {
		if s.Kind == shape.KindClip {
			shapes[i].Rect = s.Asked()
		}
	}
	return shapes
}
