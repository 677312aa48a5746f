package shape

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestSVGIsWellFormedAndKeepsTextAsText(t *testing.T) {
	const hostile = `</text><script>alert("x")</script>&`
	var c Canvas
	bounds := Box(0, 0, 300, 100)
	c.Reset(bounds)
	c.Panel(bounds, 4, RGB(0xffffff), RGB(0))
	c.Clipped(Box(5, 5, 50, 50), func() {
		c.Band(RGB(0).Alpha(0.5), Pt(0, 0), Pt(0, 1), Pt(9, 0), Pt(9, 1))
		c.Dashed(1, RGB(0), Pt(0, 0), Pt(20, 0))
		c.Dot(Pt(3, 3), 2, RGB(0))
	})
	c.Text(hostile+"\x01", Pt(0, 50), Style{Size: 12, Color: RGB(0)})

	var elements []string
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(SVG(c.Shapes, bounds, hostile))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements = append(elements, token.Name.Local)
		case xml.CharData:
			text.Write(token)
		}
	}
	want := []string{"svg", "title", "g", "svg", "rect", "svg", "polygon", "polyline", "circle", "svg", "text"}
	if got := slices.Compact(elements); !slices.Equal(got, want) || strings.Count(text.String(), hostile) != 2 {
		t.Errorf("the elements are %v and the text %q", got, text.String())
	}
}

func TestARectangleOfNoNumberIsEmpty(t *testing.T) {
	if !Box(0, 0, 1, math.NaN()).Empty() || Box(0, 0, 1, 1).Empty() {
		t.Error("Empty is wrong")
	}
}

func TestTextFitsAndWraps(t *testing.T) {
	style := Style{Size: 14}
	if a, b := style.Width("1111"), style.Width("8080"); a != b {
		t.Errorf("digits are not tabular: %v and %v", a, b)
	}
	if got := style.Fit("cache-frankfurt-rack-12-node-007", 120); style.Width(got) > 121 || !strings.HasPrefix(got, "cache") || !strings.HasSuffix(got, "007") {
		t.Errorf("Fit gave %q", got)
	}
	if got := style.Fit("", -5) + style.Fit("name", 3); got != "" {
		t.Errorf("with no room, Fit gave %q", got)
	}
	if got := style.Wrap("one two three\nfour", style.Width("one two")+1); !slices.Equal(got, []string{"one two", "three", "four"}) {
		t.Errorf("Wrap gave %q", got)
	}
	if style.Width("Жλé") == style.Width("□□□") || style.Width("東京") != style.Width("□□") {
		t.Error("Cyrillic, Greek and Latin should have glyphs, and other scripts a box each")
	}
}
