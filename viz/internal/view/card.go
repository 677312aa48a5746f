package view

import (
	"cmp"
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/scenario"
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

// Draw draws a card in r, and body inside its padding.
func (c *Cards) Draw(r shape.Rect, card Card, body func(r shape.Rect)) {
	if c.borrowing != nil {
		c.borrowing.cards[card.ID] = borrowedCard{card, body}
		return
	}
	c.cardIDs = append(c.cardIDs, card.ID)
	opacity := 1 - c.grown
	if card.ID == c.growing {
		covered := c.ui.Covered
		defer func() { c.ui.Covered = covered }()
		opacity, c.ui.Covered = 1, shape.Rect{}
		r = shape.Box(shape.Lerp(r.X, c.room.X, c.grown), shape.Lerp(r.Y, c.room.Y, c.grown),
			shape.Lerp(r.W, c.room.W, c.grown), shape.Lerp(r.H, c.room.H, c.grown))
	}
	if opacity > 0 {
		c.ui.Faded(opacity*opacity, func() { c.drawCard(r, card, body) })
	}
}

func (c *Cards) drawCard(r shape.Rect, card Card, body func(r shape.Rect)) {
	t, padding := c.ui.Theme, c.layout.CardPadding()
	inner := r
	header := inner.CutTop(c.ui.RowHeight() + 8)
	header.CutLeft(padding)
	header.CutRight(6)
	header = header.Inset(0, 6)
	if c.ui.Touch {
		header = header.Inset(0, -2)
	}
	inner.CutBottom(padding - 4)
	picture := Picture{ID: card.ID, Title: card.Title, Bounds: r}

	// The tools come first for the keyboard, yet are no part of the exported picture.
	c.ui.Panel(r, CardCorner, t.Card, t.Rule)
	c.cardTools(&header, card)
	picture.from = len(c.ui.Shapes)
	legend := ""
	c.ui.Clipped(r, func() {
		header.CutLeft(c.ui.Label(t.Title().Best(header.W, card.Title, cmp.Or(card.Brief, card.Title)), header, t.Title()).W + 16)
		legend = t.Note().First(header.W, card.Legend...)
		c.ui.Label(legend, header, t.Note().Righted())
		drawBody(inner.Inset(padding, 0), body)
	})
	picture.to = len(c.ui.Shapes) - 1
	if legend == "" {
		c.ui.Label(t.Note().First(header.W, card.Hint...), header, t.Note().Righted())
	}
	if !card.Plain {
		c.pictures = append(c.pictures, picture)
	}
}

// drawBody spares every picture the rooms in which nothing could be read anyway.
func drawBody(r shape.Rect, body func(r shape.Rect)) {
	const leastW, leastH = 80, 16
	if r.W >= leastW && r.H >= leastH {
		body(r)
	}
}

func (c *Cards) cardTools(header *shape.Rect, card Card) {
	button := ui.Button{ID: card.ID + ".enlarge", Label: "Enlarge", Icon: ui.IconEnlarge, Quiet: true}
	if c.camera.Enlarged == card.ID {
		button.Label, button.Icon = "Shrink", ui.IconShrink
	}
	button.Tip, button.Label = button.Label, button.Label+" "+card.Title
	if c.ui.Button(header.CutRight(header.H), button) {
		c.ToggleEnlarged(card.ID)
	}
	header.CutRight(4)
	if card.Tools != nil {
		card.Tools(header)
	}
	header.CutRight(6)
}

// Tool draws a small button at the right of a card's header, and reports a click.
func (c *Cards) Tool(header *shape.Rect, b ui.Button) bool {
	width := header.H
	if b.Icon == nil {
		width = max(c.ui.ButtonWidth(b.Label)-4, header.H)
	}
	clicked := c.ui.Button(header.CutRight(width), b)
	header.CutRight(4)
	return clicked
}

// Notice fills the body of a card with a few words, in place of a picture.
func (c *Cards) Notice(r shape.Rect, text string) {
	style := c.ui.Theme.Note().Centered()
	width := min(r.W, 380)
	box := shape.Around(r.Center(), width, style.Height(text, width))
	c.ui.Paragraph(text, box, style)
	c.ui.Describe(box, text)
}

// StaleOpacity dims a result while its successor is computed.
const StaleOpacity = 0.4

// Dimmed runs draw, faintly if what it draws is stale.
func (c *Cards) Dimmed(stale bool, draw func()) {
	if stale {
		c.ui.Faded(StaleOpacity, draw)
	} else {
		draw()
	}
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
