package shape

import (
	"fmt"
	"html"
	"strings"
)

// SVG returns the part of a picture inside bounds as an SVG element, which can
// stand alone as a file or inline in HTML.
func SVG(shapes []Shape, bounds Rect, title string) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="%s" role="img" `+
		`font-family="Inter, system-ui, sans-serif" style="font-variant-numeric:tabular-nums;font-feature-settings:'calt' 0">`+
		"\n<title>%s</title>\n<g>\n", bounds.W, bounds.H, viewBox(bounds), escape(title))
	closing := "</g>\n"
	for i := range shapes {
		s := &shapes[i]
		if s.Kind != KindClip {
			s.writeSVG(&b)
			continue
		}
		// A nested svg clips without an id, so several pictures can share a page.
		r := s.Rect
		r.W, r.H = max(r.W, 0), max(r.H, 0)
		fmt.Fprintf(&b, "%s<svg %s viewBox=\"%s\">\n", closing, rectAttributes(r), viewBox(r))
		closing = "</svg>\n"
	}
	b.WriteString(closing + "</svg>\n")
	return b.String()
}

func (s *Shape) writeSVG(b *strings.Builder) {
	paint := s.Color.attributes("fill")
	if s.Width > 0 {
		paint = fmt.Sprintf(`fill="none" %s stroke-width="%g"`, s.Color.attributes("stroke"), s.Width)
	}
	inner := s.Rect.Inset(s.Width/2, s.Width/2)
	switch s.Kind {
	case KindBox:
		fmt.Fprintf(b, "<rect %s rx=\"%g\" %s/>\n", rectAttributes(inner), min(s.Radius, inner.W/2, inner.H/2), paint)
	case KindDisc:
		fmt.Fprintf(b, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" %s/>\n", inner.Center().X, inner.Center().Y, inner.W/2, paint)
	case KindLine:
		fmt.Fprintf(b, "<polyline points=\"%s\" stroke-linejoin=\"round\" %s/>\n", pointList(s.Points), paint)
	case KindBand:
		outline := make([]Point, len(s.Points))
		for i := range len(s.Points) / 2 {
			outline[i], outline[len(outline)-1-i] = s.Points[2*i], s.Points[2*i+1]
		}
		fmt.Fprintf(b, "<polygon points=\"%s\" %s/>\n", pointList(outline), paint)
	case KindText:
		weight := 400
		if s.Bold {
			weight = 600
		}
		// textLength keeps the layout where the reader lacks the font.
		fmt.Fprintf(b, "<text x=\"%.1f\" y=\"%.1f\" textLength=\"%.1f\" lengthAdjust=\"spacingAndGlyphs\" font-size=\"%g\" font-weight=\"%d\" %s>%s</text>\n",
			s.Rect.X, s.Baseline(), s.Rect.W, s.Size, weight, paint, escape(s.Text))
	}
}

// escape also replaces the characters that XML has no way to write.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if r < ' ' || r == 0xFFFE || r == 0xFFFF {
			return '\uFFFD'
		}
		return r
	}, text))
}

func (c Color) attributes(name string) string {
	opaque := fmt.Sprintf(`%s="#%02x%02x%02x"`, name, c.R, c.G, c.B)
	if c.A == 255 {
		return opaque
	}
	return fmt.Sprintf(`%s %s-opacity="%.2f"`, opaque, name, float64(c.A)/255)
}

func viewBox(r Rect) string { return fmt.Sprintf("%.1f %.1f %.1f %.1f", r.X, r.Y, r.W, r.H) }

func rectAttributes(r Rect) string {
	return fmt.Sprintf(`x="%.1f" y="%.1f" width="%.1f" height="%.1f"`, r.X, r.Y, r.W, r.H)
}

func pointList(points []Point) string {
	var b []byte
	for _, p := range points {
		b = fmt.Appendf(b, "%.1f,%.1f ", p.X, p.Y)
	}
	return strings.TrimSpace(string(b))
}
