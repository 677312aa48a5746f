// Package typeface measures and rasterises text.
package typeface

import (
	"image"
	"image/draw"
	"math"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"ringscope/assets/fonts"
)

// CapHeight is the height of a capital letter, in ems.
const CapHeight = 0.727

// missing is drawn for characters that the font lacks, where there is no fallback.
const missing = '□'

// A Face is one weight of the font, at any size.
type Face struct {
	font  *sfnt.Font
	ascii [128]Glyph
	// Kerning is looked up for every pair of every frame, so ASCII gets a table.
	kerning [128][128]float32

	mu      sync.Mutex // a report lays out text while the screen does
	scratch sfnt.Buffer
	glyphs  map[rune]Glyph

	fallback       fallback // nil outside a browser
	fallbackWidths map[string]float64
}

// A Glyph is a character's outline number and its advance in ems.
type Glyph struct {
	Index   sfnt.GlyphIndex
	Advance float64
	missing bool
}

var (
	regular  = sync.OnceValue(func() *Face { return load(fonts.Regular, systemFonts(400)) })
	semiBold = sync.OnceValue(func() *Face { return load(fonts.SemiBold, systemFonts(600)) })
)

// Of returns the bold or the regular face.
func Of(bold bool) *Face {
	if bold {
		return semiBold()
	}
	return regular()
}

func load(file string, others fallback) *Face {
	parsed, err := sfnt.Parse([]byte(file))
	if err != nil {
		panic("embedded font: " + err.Error())
	}
	f := &Face{font: parsed, glyphs: map[rune]Glyph{}, fallback: others, fallbackWidths: map[string]float64{}}
	for r := range f.ascii {
		f.ascii[r] = f.find(rune(r))
	}
	for a := '!'; a <= '~'; a++ {
		for b := '!'; b <= '~'; b++ {
			// sfnt returns an error and 0 for a pair that has no kerning.
			units, _ := parsed.Kern(&f.scratch, f.ascii[a].Index, f.ascii[b].Index, f.unit(), font.HintingNone)
			f.kerning[a][b] = float32(units) / float32(f.unit())
		}
	}
	return f
}

// unit is a size at which sfnt's results are whole font units.
func (f *Face) unit() fixed.Int26_6 { return fixed.Int26_6(f.font.UnitsPerEm()) }

func (f *Face) find(r rune) Glyph {
	index, _ := f.font.GlyphIndex(&f.scratch, r)
	// A control character stays a box, since other fonts would hide it.
	lacking := index == 0 && !unicode.IsControl(r)
	if index == 0 {
		index, _ = f.font.GlyphIndex(&f.scratch, missing)
	}
	advance, _ := f.font.GlyphAdvance(&f.scratch, index, f.unit(), font.HintingNone)
	return Glyph{index, float64(advance) / float64(f.unit()), lacking}
}

// Glyph returns the glyph that draws r.
func (f *Face) Glyph(r rune) Glyph {
	if r < 128 {
		return f.ascii[r]
	}
	return f.nonASCIIGlyph(r)
}

// nonASCIIGlyph is a separate function so that Glyph can be inlined.
func (f *Face) nonASCIIGlyph(r rune) Glyph {
	f.mu.Lock()
	defer f.mu.Unlock()
	g, ok := f.glyphs[r]
	if !ok {
		g = f.find(r)
		f.glyphs[r] = g
	}
	return g
}

// Kern returns the adjustment between two characters, in ems.
func (f *Face) Kern(a, b rune) float64 {
	if uint32(a|b) >= 128 {
		return 0
	}
	return float64(f.kerning[a][b])
}

// Width returns the advance of text at a size.
func (f *Face) Width(text string, size float64) float64 {
	var ems float64
	var previous rune
	for _, r := range text {
		g := f.Glyph(r)
		if g.missing && f.fallback != nil {
			return f.mixedWidth(text) * size
		}
		ems += f.Kern(previous, r) + g.Advance
		previous = r
	}
	return ems * size
}

// Rasterize returns a glyph's coverage at a size in pixels, shifted right by a
// fraction of a pixel. The bounds are relative to the pen on the baseline.
func (f *Face) Rasterize(g Glyph, sizePx, shiftPx float64) *image.Alpha {
	f.mu.Lock()
	defer f.mu.Unlock()
	segments, err := f.font.LoadGlyph(&f.scratch, g.Index, fixed.Int26_6(math.Round(sizePx*64)), nil)
	if err != nil || len(segments) == 0 {
		return &image.Alpha{}
	}
	b := segments.Bounds()
	bounds := image.Rect(b.Min.X.Floor(), b.Min.Y.Floor(), b.Max.X.Ceil()+1, b.Max.Y.Ceil())
	z := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	z.DrawOp = draw.Src
	for _, s := range segments {
		var x, y [3]float32
		for i, p := range s.Args {
			x[i] = float32(p.X)/64 + float32(shiftPx) - float32(bounds.Min.X)
			y[i] = float32(p.Y)/64 - float32(bounds.Min.Y)
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			z.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			z.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			z.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			z.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	mask := image.NewAlpha(bounds)
	z.Draw(mask, bounds, image.Opaque, image.Point{})
	return mask
}
