package lessons

import (
	"math"
	"strings"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/lesson"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// A run is text in one style, at an offset from the top left of its paragraph.
type run struct {
	words string
	style shape.Style
	// server is set if the text refers to a server, and is its name.
	server string
	at     shape.Point
}

func (r run) width() float64 { return r.style.Width(r.words) }

// runs gives each span its style: a figure is bold, and a server's name has its color.
func (p *page) runs(text lesson.Text, style shape.Style) []run {
	runs := make([]run, len(text))
	for i, span := range text {
		r := run{words: span.Words, style: style}
		r.style.Bold = style.Bold || span.Strong || span.Figure != nil
		if span.Figure != nil {
			value, current := p.figureValues.read(p.Env, span.Figure)
			// A figure and its unit stay on one line.
			r.words, r.server = strings.ReplaceAll(value.Text, " ", "\u00a0"), value.Server
			if r.server != "" {
				r.style.Color = p.UI.Theme.Legible(p.colorOf(r.server))
			} else if !current && p.Stale() {
				r.style.Color = p.UI.Theme.Muted
			}
		}
		runs[i] = r
	}
	return runs
}

// colorOf returns the color of a server of either ring.
func (p *page) colorOf(server string) shape.Color {
	palette := p.PaletteFor(p.Scenario.Ring)
	if palette.Roster.Index(server) < 0 {
		palette = p.PaletteFor(p.Target())
	}
	if i := palette.Roster.Index(server); palette.Marked(i) {
		return palette.Own(i)
	}
	return p.UI.Theme.Ink
}

// A wrappedText is a paragraph broken into lines.
type wrappedText struct {
	runs   []run
	height float64
}

// wrap breaks text at its spaces into lines that fit width.
func (p *page) wrap(text lesson.Text, style shape.Style, width float64) wrappedText {
	var set wrappedText
	var word []run // pieces that must stay on one line, such as a figure and its comma
	lineH := style.LineHeight()
	pen := shape.Pt(0, lineH/2)
	place := func() {
		wordW := 0.0
		for _, piece := range word {
			wordW += piece.style.Width(strings.TrimRight(piece.words, " "))
		}
		if pen.X > 0 && pen.X+wordW > width {
			pen = shape.Pt(0, pen.Y+lineH)
		}
		for _, piece := range word {
			if wordW > width {
				piece.words = piece.style.Fit(piece.words, width-pen.X)
			}
			pen.X = set.add(piece, pen)
		}
		word = word[:0]
	}
	for _, r := range p.runs(text, style) {
		for r.words = range strings.SplitAfterSeq(r.words, " ") {
			if word = append(word, r); strings.HasSuffix(r.words, " ") {
				place()
			}
		}
	}
	place()
	set.height = pen.Y + lineH/2
	return set
}

// add places a piece at pen, merged with the last run if possible, and returns the x where it ends.
func (s *wrappedText) add(piece run, pen shape.Point) float64 {
	if n := len(s.runs); n > 0 && s.runs[n-1].at.Y == pen.Y && s.runs[n-1].style == piece.style && s.runs[n-1].server == piece.server {
		s.runs[n-1].words += piece.words
	} else {
		piece.at = pen
		s.runs = append(s.runs, piece)
	}
	return pen.X + piece.width()
}

func (s wrappedText) draw(e *view.Env, origin shape.Point) {
	for _, r := range s.runs {
		r.draw(e, origin.Add(r.at.X, r.at.Y))
	}
}

// draw draws the run. A server's name is underlined, and hovering it highlights the server.
func (r run) draw(e *view.Env, at shape.Point) {
	words := strings.TrimLeft(r.words, " ")
	at.X += r.style.Width(r.words[:len(r.words)-len(words)])
	bounds := e.UI.Text(strings.ReplaceAll(strings.TrimRight(words, " "), "\u00a0", " "), at, r.style)
	if r.server == "" {
		return
	}
	e.UI.Fill(shape.Box(bounds.X-0.5, bounds.Bottom()+0.5, bounds.W+1, 2), 1, r.style.Color)
	if e.UI.Over(bounds.Inset(-4, -4)) && !e.UI.Gesture() {
		e.Selection.Hover(r.server)
	}
}

func (p *page) paragraph(col *ui.Column, text lesson.Text, style shape.Style) {
	set := p.wrap(text, style, col.W)
	r := col.Next(set.height)
	set.draw(p.Env, shape.Pt(r.X, r.Y))
	p.UI.Describe(r, text.Plain(p.figureText))
}

func (p *page) blocks(col *ui.Column, blocks []lesson.Block) {
	for _, block := range blocks {
		if block.Formula != nil {
			p.formula(col, block.Formula)
		} else {
			p.paragraph(col, block.Text, p.textStyle())
		}
		col.Gap(math.Floor(p.textStyle().Size * 0.7))
	}
}
