package lessons

import (
	"math"
	"strings"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/lesson"
	"ringscope/viz/internal/ui"
)

// A part is a piece of a formula. Its heights are measured from the level of a fraction bar.
type part struct {
	width, above, below float64
	draw                func(at shape.Point)
	// relation marks a part that starts with = or ≈, before which a line may break.
	relation bool
}

// join places parts side by side, as one part.
func join(parts []part) part {
	row := part{draw: func(at shape.Point) {
		for _, each := range parts {
			each.draw(at)
			at.X += each.width
		}
	}}
	for _, each := range parts {
		row.width, row.above, row.below = row.width+each.width, max(row.above, each.above), max(row.below, each.below)
	}
	return row
}

func (p *page) parts(formula lesson.Formula, style shape.Style) []part {
	var parts []part
	for _, term := range formula {
		for _, r := range p.runs(term.Text, style) {
			if r.style.Bold && r.server == "" {
				r.style.Color = p.UI.Theme.Accent
			}
			parts = append(parts, p.wordParts(r)...)
		}
		if term.Over == nil {
			continue
		}
		group := join(p.parts(term.Over, style))
		if term.Under != nil {
			group = p.fraction(group, join(p.parts(term.Under, style)))
		}
		if term.Root {
			group = p.root(group)
		}
		parts = append(parts, group)
	}
	return parts
}

// wordParts splits a run before each of its relations.
func (p *page) wordParts(whole run) []part {
	var parts []part
	for rest := whole.words; rest != ""; {
		r, relation := whole, strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "≈")
		end := len(rest)
		if next := strings.IndexAny(rest[1:], "=≈"); next >= 0 {
			end = next + 1
		}
		r.words, rest = rest[:end], rest[end:]
		half := r.style.Size * 0.62
		parts = append(parts, part{r.width(), half, half, func(at shape.Point) { r.draw(p.Env, at) }, relation})
	}
	return parts
}

func (p *page) fraction(over, under part) part {
	const gap = 2
	width := max(over.width, under.width) + 8
	return part{width: width + 2, above: over.above + over.below + gap, below: under.above + under.below + gap, draw: func(at shape.Point) {
		at.X++
		over.draw(at.Add((width-over.width)/2, -over.below-gap))
		p.UI.HLine(at.X, at.X+width, at.Y, p.UI.Theme.Ink)
		under.draw(at.Add((width-under.width)/2, under.above+gap))
	}}
}

func (p *page) root(inner part) part {
	const signW = 14
	top, bottom := -inner.above-2, inner.below-2
	return part{width: signW + inner.width + 2, above: inner.above + 4, below: inner.below, draw: func(at shape.Point) {
		knee := shape.Lerp(top, bottom, 0.6)
		p.UI.Line(1.2, p.UI.Theme.Ink, at.Add(0, knee+2), at.Add(3, knee), at.Add(7, bottom), at.Add(signW-2, top), at.Add(signW+inner.width+1, top))
		inner.draw(at.Add(signW, 0))
	}}
}

// formulaLines breaks parts into lines that fit width, breaking only before a relation.
// Later lines are indented to align with the first line's first relation, if they fit.
func formulaLines(parts []part, width float64) (lines []part, indent, widest float64) {
	var clauses [][]part
	for i, each := range parts {
		if i == 0 || each.relation {
			clauses = append(clauses, nil)
		}
		clauses[len(clauses)-1] = append(clauses[len(clauses)-1], each)
	}
	indent = join(clauses[0]).width
	for _, clause := range clauses[1:] {
		indent = max(min(indent, width-join(clause).width), 0)
	}
	start := 0.0
	for i, clause := range clauses {
		next := join(clause)
		if last := len(lines) - 1; i > 0 && start+lines[last].width+next.width <= width {
			lines[last] = join([]part{lines[last], next})
		} else if lines = append(lines, next); i > 0 {
			start = indent
		}
		widest = max(widest, start+lines[len(lines)-1].width)
	}
	return lines, indent, widest
}

// formula adds a formula in a box, in smaller type if that is what makes it fit.
func (p *page) formula(col *ui.Column, formula lesson.Formula) {
	const padX, padY, leading, smallest = 12, 8, 8, 12
	var lines []part
	var indent, widest float64
	for style := p.textStyle(); ; style.Size-- {
		parts := p.parts(formula, style)
		if len(parts) == 0 {
			return
		}
		if lines, indent, widest = formulaLines(parts, col.W-2*padX); widest <= col.W-2*padX || style.Size <= smallest {
			break
		}
	}
	height := 2.0*padY - leading
	for _, line := range lines {
		height += line.above + line.below + leading
	}
	r := col.Next(math.Floor(height))
	p.UI.Fill(r, ui.Corner+1, p.UI.Theme.Well)
	pen := shape.Pt(r.X+padX, r.Y+padY)
	for _, line := range lines {
		line.draw(pen.Add(0, line.above))
		pen = shape.Pt(r.X+padX+indent, pen.Y+line.above+line.below+leading)
	}
	p.UI.Describe(r, formula.Plain(p.figureText))
}
