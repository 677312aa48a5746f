package shape

import (
	"iter"

	"ringscope/viz/internal/draw/typeface"
)

// Align places text left of, around or right of its anchor.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// A Style says how text looks.
type Style struct {
	Size  float64
	Color Color
	Bold  bool
	Align Align
}

// Strong returns s in bold.
func (s Style) Strong() Style { s.Bold = true; return s }

// In returns s in another color.
func (s Style) In(c Color) Style { s.Color = c; return s }

// Sized returns s at another size.
func (s Style) Sized(size float64) Style { s.Size = size; return s }

// Shrunk returns s with its size reduced until text fits in width, but not below the legible minimum.
func (s Style) Shrunk(text string, width float64) Style {
	const least = 12
	for s.Size > least && s.Width(text) > width {
		s.Size--
	}
	return s
}

// Centered returns s aligned to the center.
func (s Style) Centered() Style { s.Align = Center; return s }

// RightAligned returns s aligned to the right.
func (s Style) RightAligned() Style { s.Align = Right; return s }

// Width returns how wide text is in this style.
func (s Style) Width(text string) float64 { return typeface.Of(s.Bold).Width(text, s.Size) }

// Clusters yields the grapheme clusters of text, between which a caret can stand.
func Clusters(text string) iter.Seq[string] { return typeface.Clusters(text) }

// Fit shortens text to a width, with an ellipsis.
func (s Style) Fit(text string, width float64) string {
	return typeface.Of(s.Bold).Fit(text, s.Size, width)
}

// First returns the first wording that fits in width, or "" if none does.
func (s Style) First(width float64, wordings ...string) string {
	for _, text := range wordings {
		if s.Width(text) <= width {
			return text
		}
	}
	return ""
}

// Best returns the first wording that fits in width, or else the last one shortened.
func (s Style) Best(width float64, wordings ...string) string {
	if text := s.First(width, wordings...); text != "" || len(wordings) == 0 {
		return text
	}
	return s.Fit(wordings[len(wordings)-1], width)
}

// Wrap breaks text into lines that fit in width.
func (s Style) Wrap(text string, width float64) []string {
	return typeface.Of(s.Bold).Wrap(text, s.Size, width)
}

// LineHeight returns the distance between the lines of a paragraph.
func (s Style) LineHeight() float64 { return float64(int(s.Size*1.45 + 0.5)) }

// Height returns how tall text is as a paragraph of a width.
func (s Style) Height(text string, width float64) float64 {
	return float64(len(s.Wrap(text, width))) * s.LineHeight()
}

// Bounds returns the rectangle that text would fill at an anchor.
func (s Style) Bounds(text string, anchor Point) Rect { return s.place(s.Width(text), anchor) }

func (s Style) place(w float64, anchor Point) Rect {
	return Rect{anchor.X - w*float64(s.Align)/2, anchor.Y - s.Size/2, w, s.Size}
}

// Text draws one line with its capitals centered on anchor.Y, and returns its bounds.
func (c *Canvas) Text(text string, anchor Point, style Style) Rect {
	return c.textIn(style.Bounds(text, anchor), text, style)
}

func (c *Canvas) textIn(bounds Rect, text string, style Style) Rect {
	if text != "" {
		s := c.add(KindText, style.Color)
		s.Text, s.Rect, s.Size, s.Bold = text, bounds, style.Size, style.Bold
	}
	return bounds
}

// Label draws one line in r, shortened if it must be, and returns its bounds.
func (c *Canvas) Label(text string, r Rect, style Style) Rect {
	width := style.Width(text)
	if width > r.W {
		text = style.Fit(text, r.W)
		width = style.Width(text)
	}
	return c.textIn(style.place(width, Pt(r.X+r.W*float64(style.Align)/2, r.Y+r.H/2)), text, style)
}

// Paragraph draws text wrapped to the width of r, from its top, and returns its height.
func (c *Canvas) Paragraph(text string, r Rect, style Style) float64 {
	top := r.Y
	for _, line := range style.Wrap(text, r.W) {
		row := r.CutTop(style.LineHeight())
		c.Text(line, Pt(row.X+row.W*float64(style.Align)/2, row.Center().Y), style)
	}
	return r.Y - top
}

// Baseline returns the y of a text shape's baseline.
func (s *Shape) Baseline() float64 { return s.Rect.Y + s.Rect.H/2 + s.Size*typeface.CapHeight/2 }
