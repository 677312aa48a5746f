package view

import (
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
)

// A Lead is the text at the top of a scene: the answer to the view's question,
// and a line that explains it. Each lists wordings, longest first.
type Lead struct {
	Answer, Detail []string
	// Stale dims the text while a newer answer is computed.
	Stale bool
	// Tools draws buttons on a screen with room for them, cutting their space from the right of the row.
	Tools func(row *shape.Rect)
}

// Lead cuts a lead and a gap from the top of r. Its height depends only on the
// screen, so that the pictures below hold still while the text changes.
func (c *Cards) Lead(r *shape.Rect, lead Lead) {
	answer, detail, lines := c.ui.Theme.Title().Sized(22), c.ui.Theme.Note().Sized(14), 1.0
	switch {
	case c.layout.Short:
		answer, detail = answer.Sized(15), detail.Sized(12)
	case r.W < 640:
		answer, detail, lines = answer.Sized(17), detail.Sized(13), 2
	case c.layout.Dense() || r.W < 1000:
		answer, detail = answer.Sized(18), detail.Sized(13)
	}
	box := r.CutTop(lines*answer.LineHeight()+detail.LineHeight()).Inset(4, 0)
	r.CutTop(c.layout.Gap())
	if lead.Tools != nil && !c.layout.Short {
		row := shape.Around(box.Center(), box.W, min(box.H, c.ui.RowHeight()))
		lead.Tools(&row)
		box.W = row.W
	}
	value := ""
	if len(lead.Answer) > 0 {
		value = lead.Answer[0]
	}
	if len(lead.Detail) > 0 {
		value += " " + lead.Detail[0]
	}
	c.ui.Interact(ui.Control{ID: "lead", Role: ui.RoleText, Label: value, Value: value, Rect: box, SkipTab: true})
	c.Dimmed(lead.Stale, func() {
		box.CutTop(c.firstParagraph(box, answer, lines*answer.LineHeight(), lead.Answer))
		c.firstParagraph(box, detail, box.H, lead.Detail)
	})
}

// firstParagraph draws the first wording that fits in a height at the top of r, and returns the height that it took.
func (c *Cards) firstParagraph(r shape.Rect, style shape.Style, height float64, wordings []string) float64 {
	for _, text := range wordings {
		if style.Height(text, r.W) <= height+0.5 {
			return c.ui.Paragraph(text, r, style)
		}
	}
	return 0
}
