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
	// Brief replaces Title where that does not fit.
	Brief string
	// Legend explains the picture, and Hint how to use it. Each lists wordings, longest
	// first, and the first that fits is shown. Hint gets the room that Legend leaves, and
	// is not exported. In a card's body, put hints inside ui.Context.ScreenOnly.
	Legend, Hint []string
	// Tools draws buttons, cutting their space from the right of the header.
	Tools func(header *shape.Rect)
	// Plain cards hold no chart, and are not offered for export.
	Plain bool
	// Hidden cards are drawn only while they are enlarged or borrowed.
	Hidden bool
}

// A Picture is a card as it was drawn in this pass.
type Picture struct {
	ID, Title string
	Bounds    shape.Rect
	from, to  int
}

// Cards draws the cards and tiles of a scene, and lets one card be enlarged over the others.
type Cards struct {
	ui     *ui.Context
	layout *Layout
	camera *scenario.Camera

	area        shape.Rect // what an enlarged card fills
	pictures    []Picture
	cardIDs     []string
	enlargedID  string // the card that is enlarged, or shrinking back
	enlarging   bool   // the last pass drew the card that the camera enlarges
	enlargement float64
	// borrower is set during Borrow, and collects the cards instead of drawing them.
	borrower *Borrowed
}

// Draw draws a card in r, and body inside its padding.
func (c *Cards) Draw(r shape.Rect, card Card, body func(r shape.Rect)) {
	if c.borrower != nil {
		card.Hidden = false
		c.borrower.cards[card.ID] = borrowedCard{card, body}
		return
	}
	c.cardIDs = append(c.cardIDs, card.ID)
	if card.Hidden && (card.ID != c.enlargedID || c.enlargement == 0) {
		return
	}
	opacity := 1 - c.enlargement
	if card.ID == c.enlargedID {
		covered := c.ui.Covered
		defer func() { c.ui.Covered = covered }()
		opacity, c.ui.Covered = 1, shape.Rect{}
		r = shape.Box(shape.Lerp(r.X, c.area.X, c.enlargement), shape.Lerp(r.Y, c.area.Y, c.enlargement),
			shape.Lerp(r.W, c.area.W, c.enlargement), shape.Lerp(r.H, c.area.H, c.enlargement))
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

	// The tools are drawn first, so they come first in tab order and stay out of the exported picture.
	c.ui.Panel(r, CardCorner, t.Card, t.Rule)
	c.cardTools(&header, card)
	picture.from = len(c.ui.Shapes)
	c.ui.Clipped(r, func() {
		header.CutLeft(c.ui.Label(t.Title().Best(header.W, card.Title, cmp.Or(card.Brief, card.Title)), header, t.Title()).W + 16)
		if legend := t.Note().First(header.W, card.Legend...); legend != "" {
			header.CutRight(c.ui.Label(legend, header, t.Note().RightAligned()).W + 16)
		}
		drawBody(inner.Inset(padding, 0), body)
	})
	picture.to = len(c.ui.Shapes) - 1
	c.ui.Label(t.Note().First(header.W, card.Hint...), header, t.Note().RightAligned())
	if !card.Plain {
		c.pictures = append(c.pictures, picture)
	}
}

// drawBody skips areas too small to read, so that no picture has to handle them.
func drawBody(r shape.Rect, body func(r shape.Rect)) {
	const minW, minH = 80, 16
	if r.W >= minW && r.H >= minH {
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

// Notice shows a short message in place of a card's picture.
func (c *Cards) Notice(r shape.Rect, text string) {
	style := c.ui.Theme.Note().Centered()
	width := min(r.W, 380)
	box := shape.Around(r.Center(), width, style.Height(text, width))
	c.ui.Paragraph(text, box, style)
	c.ui.Describe(box, text)
}

// StaleOpacity dims a result while a newer one is computed.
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
	if c.enlarging = c.hasEnlarged(); c.enlarging {
		c.enlargedID, target = c.camera.Enlarged, 1
	}
	c.enlargement = c.ui.Ease("stage", target)
	if c.ui.Covered = (shape.Rect{}); c.enlargement == 1 {
		c.ui.Covered = c.area
	}
	c.pictures, c.cardIDs = c.pictures[:0], c.cardIDs[:0]
}

func (c *Cards) hasEnlarged() bool {
	return c.camera.Enlarged != "" && slices.Contains(c.cardIDs, c.camera.Enlarged)
}

func (c *Cards) end() {
	if c.hasEnlarged() != c.enlarging {
		c.ui.Redraw() // which cards there are is known only after a pass
	}
}

// SetStage sets the area that an enlarged card fills. The default is the whole scene.
func (c *Cards) SetStage(r shape.Rect) { c.area = r }

// Enlarged reports whether a card is fully enlarged.
func (c *Cards) Enlarged() bool { return c.enlargement == 1 }

// ToggleEnlarged enlarges a card, or shrinks it back.
func (c *Cards) ToggleEnlarged(id string) {
	if c.camera.Enlarged == id {
		id = ""
	}
	c.camera.Enlarged = id
}

// Pictures returns the cards drawn so far in this pass.
func (c *Cards) Pictures() []Picture { return c.pictures }

// ShapesOf returns the shapes to export for a picture, which are valid until the pass ends.
func (c *Cards) ShapesOf(p Picture) []shape.Shape {
	shapes := append([]shape.Shape{{Kind: shape.KindBox, Rect: p.Bounds, Color: c.ui.Theme.Card}}, c.ui.Exported(p.from, p.to)...)
	// On screen, clips are also cut to the visible part of the scene. An export needs them uncut.
	for i, s := range shapes {
		if s.Kind == shape.KindClip {
			shapes[i].Rect = s.Asked()
		}
	}
	return shapes
}
