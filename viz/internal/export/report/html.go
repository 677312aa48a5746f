package report

import (
	_ "embed" // for the page and its style
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"unicode/utf8"

	"ringscope/assets/fonts"
	"ringscope/viz/internal/model/review"
)

var (
	//go:embed page.html
	page string
	//go:embed page.css
	style string
)

func (d *document) html() (string, error) {
	t, err := template.New("report").Funcs(template.FuncMap{
		"style": func() template.CSS {
			return template.CSS(fontFace(400, fonts.Regular) + fontFace(600, fonts.SemiBold) + style)
		},
		"svg":      func(svg string) template.HTML { return template.HTML(svg) }, // shape.SVG has escaped its text
		"right":    func(align string, column int) bool { return align[column] == 'r' },
		"long":     func(c cell) bool { return c.Note != "" || utf8.RuneCountInString(c.Text) > longName },
		"grade":    func(g review.Grade) string { return [...]string{"sound", "caution", "failed"}[g] },
		"mark":     func(g review.Grade) string { return [...]string{"✓", "!", "✕"}[g] },
		"resolved": func(f finding) bool { return f.Status == review.Resolved },
	}).Parse(page)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = t.Execute(&out, d)
	return out.String(), err
}

// fontFace embeds the font that the charts were laid out with.
func fontFace(weight int, font string) string {
	return fmt.Sprintf("@font-face { font-family: Inter; font-weight: %d; src: url(data:font/otf;base64,%s); }\n",
		weight, base64.StdEncoding.EncodeToString([]byte(font)))
}
