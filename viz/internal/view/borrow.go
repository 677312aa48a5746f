package view

import "ringscope/viz/internal/draw/shape"

// Borrowed holds another view's cards so that they can be drawn elsewhere in the same pass.
type Borrowed struct {
	env   *Env
	cards map[string]borrowedCard
}

type borrowedCard struct {
	card Card
	body func(r shape.Rect)
}

// Borrow runs the named view's Scene without drawing it, and collects its cards.
func (e *Env) Borrow(name string) *Borrowed {
	b := &Borrowed{env: e, cards: map[string]borrowedCard{}}
	area := e.Cards.area
	e.Cards.borrower = b
	e.UI.Hidden(func() { e.Shell.View(name).Scene(e, e.UI.Screen) })
	e.Cards.borrower, e.Cards.area = nil, area
	return b
}

// Borrowing reports whether the scene is being run by Borrow.
func (c *Cards) Borrowing() bool { return c.borrower != nil }

// Card draws the card with an ID in r, if the view has it.
func (b *Borrowed) Card(id string, r shape.Rect) {
	if found, ok := b.cards[id]; ok {
		b.env.Cards.Draw(r, found.card, found.body)
	}
}

// Picture draws a card without its buttons. If captioned, it adds a small title and legend.
func (b *Borrowed) Picture(id string, r shape.Rect, captioned bool) {
	found, ok := b.cards[id]
	if !ok {
		return
	}
	c := b.env.UI
	c.Panel(r, CardCorner, c.Theme.Card, c.Theme.Rule)
	inner, style := r.Inset(12, 10), c.Theme.Small()
	if captioned {
		inner.Y, inner.H = inner.Y-4, inner.H+4
		caption := inner.CutTop(20)
		caption.CutLeft(c.Label(style.Strong().First(caption.W, found.card.Title), caption, style.Strong().In(c.Theme.Ink)).W + 12)
		c.Label(style.First(caption.W, found.card.Legend...), caption, style.RightAligned())
	}
	c.Clipped(r, func() { drawBody(inner, found.body) })
}
