package view

import (
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
)

// A Picture is a card as it was drawn in this pass.
type Picture struct {
	ID, Title string
	Bounds    shape.Rect
	from, to  int
}

// Cards draws the cards and tiles of a scene, and lets one card grow to fill the stage.
type Cards struct {
	ui     *ui.Context
	layout *Layout
	camera *scenario.Camera

	room     shape.Rect // the stage
	pictures []Picture
	cardIDs  []string
	growing  string // the card that is enlarged, or shrinking back
	grown    float64
	// borrowing collects the cards, while another view borrows them.
	borrowing *Borrowed
}

func (c *Cards) begin() {
	target := 0.0
	if id := c.camera.Enlarged; id != "" && slices.Contains(c.cardIDs, id) {
		c.growing, target = id, 1
	}
	if c.cardIDs == nil {
		c.ui.Redraw() // only the first pass tells which cards there are
	}
	c.grown = c.ui.Ease("stage", target)
	if c.ui.Covered = (shape.Rect{}); c.grown == 1 {
		c.ui.Covered = c.room
	}
	c.pictures, c.cardIDs = c.pictures[:0], c.cardIDs[:0]
}

// SetStage says which room an enlarged card fills; the shell starts it as the whole scene.
func (c *Cards) SetStage(r shape.Rect) { c.room = r }

// Enlarged reports whether some card fills the stage.
func (c *Cards) Enlarged() bool { return c.grown == 1 }

// ToggleEnlarged enlarges a card, or shrinks it back.
func (c *Cards) ToggleEnlarged(id string) {
	if c.camera.Enlarged == id {
		id = ""
	}
	c.camera.Enlarged = id
}

// Pictures returns the cards drawn so far in this pass.
func (c *Cards) Pictures() []Picture { return c.pictures }

// ShapesOf returns the shapes of a picture, which are valid until the pass ends.
func (c *Cards) ShapesOf(p Picture) []shape.Shape {
	shapes := append([]shape.Shape{{Kind: shape.KindBox, Rect: p.Bounds, Color: c.ui.Theme.Card}}, c.ui.Shapes[p.from:p.to]...)
	// On screen, every clip is also cut to what the scrolled scene shows.
	for i, s := range shapes {
		if s.Kind == shape.KindClip {
			shapes[i].Rect = s.Asked()
		}
	}
	return shapes
}
