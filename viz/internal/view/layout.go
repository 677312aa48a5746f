package view

import "ringscope/viz/internal/draw/shape"

// Layout classifies the size of the screen.
type Layout struct {
	// Narrow is a phone's layout, in one column. Compact is a laptop's window or less, and
	// Short one where height is scarce: when presenting, or above a phone's open controls.
	Narrow, Compact, Short bool
}

func layoutOf(screen shape.Rect) Layout {
	return Layout{Narrow: screen.W < 600 || screen.W < 900 && screen.H > screen.W, Compact: screen.H < 780, Short: screen.H < 600}
}

// Dense reports whether the screen is small enough to need tighter spacing and smaller text.
func (l Layout) Dense() bool { return l.Compact || l.Narrow }

// Gap is the space between cards.
func (l Layout) Gap() float64 {
	if l.Dense() {
		return 8
	}
	return 12
}

// Margin is the space around a scene.
func (l Layout) Margin() float64 {
	if l.Dense() {
		return 8
	}
	return 16
}

// OneColumn reports whether r is too narrow for cards side by side.
func (l Layout) OneColumn(r shape.Rect) bool { return l.Narrow || r.W < 540 }

// CardPadding is the space at the sides of a card's body.
func (l Layout) CardPadding() float64 {
	if l.Narrow {
		return 12
	}
	return 16
}

// CircleHeight returns the height of a circle's card in a one-column scene that fills area.
func (l Layout) CircleHeight(area shape.Rect) float64 {
	height := min(area.W, 440) + 76
	if l.Short {
		return shape.Clamp(area.H, 240, height)
	}
	return height
}

// CutRow cuts a row and the gap below it from the top of r, and returns the row.
func (l Layout) CutRow(r *shape.Rect, height float64) shape.Rect {
	row := r.CutTop(height)
	r.CutTop(l.Gap())
	return row
}
