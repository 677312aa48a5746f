package view

import (
	"cmp"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
)

// CardCorner is the radius of cards and tiles.
const CardCorner = 10

// A Card is a titled picture. Any card can be enlarged and exported.
type Card struct {
	// ID is kept in links, and names the exported file.
	ID    string
	Title string
	// Brief stands in for Title where that does not fit.
	Brief string
	// Legend explains the picture and Hint how to work it. Each lists wordings,
	// longest first, of which the first that fits is shown; Legend comes first.
	Legend, Hint []string
	// Tools draws buttons, cutting their room from the right of the header.
	Tools func(header *shape.Rect)
	// Plain cards hold no chart, and are not offered for export.
	Plain bool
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

// CardPadding is the space at the sides of a card's body.
func (e *Env) CardPadding() float64 {
	if e.Narrow {
		return 12
	}
	return 16
}

func (e *Env) drawCard(r shape.Rect, card Card, body func(r shape.Rect)) {
	t, padding := e.Theme, e.CardPadding()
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
		header.CutLeft(e.Label(t.Title().Best(header.W, card.Title, cmp.Or(card.Brief, card.Title)), header, t.Title()).W + 16)
		legend = t.Note().First(header.W, card.Legend...)
		e.Label(legend, header, t.Note().Righted())
		drawBody(inner.Inset(padding, 0), body)
	})
	picture.to = len(e.Shapes) - 1
	if legend == "" {
		e.Label(t.Note().First(header.W, card.Hint...), header, t.Note().Righted())
	}
	if !card.Plain {
		e.stage.pictures = append(e.stage.pictures, picture)
	}
}

// drawBody spares every picture the rooms in which nothing could be read anyway.
func drawBody(r shape.Rect, body func(r shape.Rect)) {
	const leastW, leastH = 80, 16
	if r.W >= leastW && r.H >= leastH {
		body(r)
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

// CircleHeight returns how tall a circle's card is in a single column, which has room left on screen.
func (e *Env) CircleHeight(room shape.Rect) float64 {
	height := min(room.W, 440) + 76
	if e.Short {
		return shape.Clamp(room.H, 240, height)
	}
	return height
}
