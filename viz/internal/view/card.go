package view

import (
	"slices"

	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
)

// CardCorner is the radius of cards and tiles.
const CardCorner = 10

// A Card is a titled picture. Any card can be enlarged and exported.
type Card struct {
	// ID is kept in links, and names the exported file.
	ID    string
	Title string
	// Legend explains the picture and Hint how to work it. Each lists wordings,
	// longest first, of which the first that fits is shown; Legend comes first.
	Legend, Hint []string
	// Tools draws buttons, cutting their room from the right of the header.
	Tools func(header *shape.Rect)
	// Plain cards hold no chart, and are not offered for export.
	Plain bool
}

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

// Card draws a card in r, and body inside its padding.
func (e *Env) Card(r shape.Rect, card Card, body func(r shape.Rect)) {
	s := &e.stage
	if s.borrowing != nil {
		s.borrowing.cards[card.ID] = borrowedCard{card, body}
		return
	}
	s.cardIDs = append(s.cardIDs, card.ID)
	opacity := 1 - s.grown
	if card.ID == s.growing {
		covered := e.Covered
		defer func() { e.Covered = covered }()
		opacity, e.Covered = 1, shape.Rect{}
		r = shape.Box(shape.Lerp(r.X, s.room.X, s.grown), shape.Lerp(r.Y, s.room.Y, s.grown),
			shape.Lerp(r.W, s.room.W, s.grown), shape.Lerp(r.H, s.room.H, s.grown))
	}
	if opacity > 0 {
		e.Faded(opacity*opacity, func() { e.drawCard(r, card, body) })
	}
}

func (e *Env) drawCard(r shape.Rect, card Card, body func(r shape.Rect)) {
	t, padding := e.Theme, 16.0
	if e.Narrow {
		padding = 12
	}
	inner := r
	header := inner.CutTop(e.RowHeight() + 8)
	header.CutLeft(padding)
	header.CutRight(6)
	header = header.Inset(0, 6)
	if e.Touch {
		header = header.Inset(0, -2)
	}
	inner.CutBottom(padding - 4)
	picture := Picture{ID: card.ID, Title: card.Title, Bounds: r}

	// The tools come first for the keyboard, yet are no part of the exported picture.
	e.Panel(r, CardCorner, t.Card, t.Rule)
	e.cardTools(&header, card)
	picture.from = len(e.Shapes)
	legend := ""
	e.Clipped(r, func() {
		header.CutLeft(e.Label(card.Title, header, t.Title()).W + 16)
		legend = t.Note().First(header.W, card.Legend...)
		e.Label(legend, header, t.Note().Righted())
		body(inner.Inset(padding, 0))
	})
	picture.to = len(e.Shapes) - 1
	if legend == "" {
		e.Label(t.Note().First(header.W, card.Hint...), header, t.Note().Righted())
	}
	if !card.Plain {
		e.stage.pictures = append(e.stage.pictures, picture)
	}
}

func (e *Env) cardTools(header *shape.Rect, card Card) {
	button := ui.Button{ID: card.ID + ".enlarge", Label: "Enlarge", Icon: ui.IconEnlarge, Quiet: true}
	if e.Scenario.Camera.Enlarged == card.ID {
		button.Label, button.Icon = "Shrink", ui.IconShrink
	}
	button.Tip, button.Label = button.Label, button.Label+" "+card.Title
	if e.Button(header.CutRight(header.H), button) {
		e.ToggleEnlarged(card.ID)
	}
	header.CutRight(4)
	if card.Tools != nil {
		card.Tools(header)
	}
	header.CutRight(6)
}

// Tool draws a small button at the right of a card's header, and reports a click.
func (e *Env) Tool(header *shape.Rect, b ui.Button) bool {
	width := header.H
	if b.Icon == nil {
		width = max(e.ButtonWidth(b.Label)-4, header.H)
	}
	clicked := e.Button(header.CutRight(width), b)
	header.CutRight(4)
	return clicked
}

// Notice fills the body of a card with a few words, in place of a picture.
func (e *Env) Notice(r shape.Rect, text string) {
	style := e.Theme.Note().Centered()
	width := min(r.W, 380)
	box := shape.Around(r.Center(), width, style.Height(text, width))
	e.Paragraph(text, box, style)
	e.Describe(box, text)
}
