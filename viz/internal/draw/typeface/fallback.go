package typeface

import (
	"image"
	"image/draw"
	"iter"
	"math"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A fallback measures and draws text that the embedded font lacks.
type fallback interface {
	// advance returns the width of text in ems.
	advance(text string) float64
	// draw fills dst with text in black, or in its own colors, with the pen at (0, 0).
	draw(dst *image.NRGBA, text string, sizePx float64)
}

const (
	// maxRunClusters and maxRunPx keep the picture of a run within what a browser can draw.
	maxRunClusters = 100
	maxRunPx       = 16000
	// maxCachedWidths bounds the memory that measuring takes.
	maxCachedWidths = 1 << 15
)

// Clusters yields the grapheme clusters of text: what a reader takes for one
// character, such as a letter with its accents, a flag or a family emoji.
func Clusters(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for clusters := graphemes.FromString(text); clusters.Next(); {
			if !yield(clusters.Value()) {
				return
			}
		}
	}
}

// isShaped reports whether r is in a script whose letters may join, change places or run from
// right to left. These are the blocks from Hebrew to Ol Chiki, and the later right-to-left ones.
func isShaped(r rune) bool {
	return 0x590 <= r && r < 0x1C80 || 0xFB1D <= r && r < 0xFE00 || 0xFE70 <= r && r < 0xFEFF || 0x1E800 <= r && r < 0x1F000
}

func (f *Face) needsFallback(text string) bool {
	if f.fallback == nil {
		return false
	}
	for _, r := range text {
		if f.Glyph(r).missing {
			return true
		}
	}
	return false
}

// Runs splits text into the parts that are drawn together, and says of each whether the
// fallback draws it. Such a part is one cluster, or a phrase in a script that needs shaping.
func (f *Face) Runs(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		if !f.needsFallback(text) {
			yield(text, false)
			return
		}
		for rest := text; rest != ""; {
			run, fromFallback := f.firstRun(rest)
			if !yield(run, fromFallback) {
				return
			}
			rest = rest[len(run):]
		}
	}
}

func (f *Face) firstRun(text string) (run string, fromFallback bool) {
	end := 0
	for cluster := range Clusters(text) {
		switch {
		case !f.needsFallback(cluster):
			end += len(cluster)
		case end > 0:
			return text[:end], false
		case strings.ContainsFunc(cluster, isShaped):
			return f.shapedPhrase(text), true
		default:
			return cluster, true
		}
	}
	return text, false
}

// shapedPhrase returns the shaped words that text starts with. It includes the spaces, numbers
// and punctuation between them, so that the fallback can put them in order from right to left.
func (f *Face) shapedPhrase(text string) string {
	end, seen, count := 0, 0, 0
	for cluster := range Clusters(text) {
		seen += len(cluster)
		if strings.ContainsFunc(cluster, isShaped) {
			end = seen
		} else if f.needsFallback(cluster) || strings.ContainsFunc(cluster, unicode.IsLetter) {
			break
		}
		if count++; count == maxRunClusters {
			break
		}
	}
	return text[:end]
}

// mixedWidth returns the advance in ems of text that needs the fallback.
func (f *Face) mixedWidth(text string) float64 {
	f.mu.Lock()
	ems, known := f.fallbackWidths[text]
	f.mu.Unlock()
	if known {
		return ems
	}
	for run, fromFallback := range f.Runs(text) {
		if fromFallback && run == text {
			ems = f.fallback.advance(run)
		} else {
			ems += f.Width(run, 1)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.fallbackWidths) >= maxCachedWidths {
		clear(f.fallbackWidths)
	}
	f.fallbackWidths[strings.Clone(text)] = ems // text may be part of a large file
	return ems
}

// RasterizeRun returns the picture of a run that the fallback draws, with bounds relative to
// the pen on the baseline. Unless it is colored, as an emoji is, only its coverage matters.
func (f *Face) RasterizeRun(run string, sizePx float64) (picture *image.RGBA, colored bool) {
	// Room for marks and overhangs, within the area that is repainted around a line of text.
	px := func(ems float64) int { return int(math.Floor(ems * sizePx)) }
	drawn := image.NewNRGBA(image.Rect(-px(0.4), -px(1.3), min(px(f.Width(run, 1)+0.4), maxRunPx), px(0.6)))
	f.fallback.draw(drawn, run, sizePx)

	// Some browsers add a little noise to what is read from a canvas.
	const noise = 16
	var ink image.Rectangle
	for y := drawn.Rect.Min.Y; y < drawn.Rect.Max.Y; y++ {
		for x := drawn.Rect.Min.X; x < drawn.Rect.Max.X; x++ {
			if c := drawn.NRGBAAt(x, y); c.A > 0 {
				ink = ink.Union(image.Rect(x, y, x+1, y+1))
				colored = colored || int(max(c.R, c.G, c.B))*int(c.A) > noise*255
			}
		}
	}
	picture = image.NewRGBA(ink)
	draw.Draw(picture, ink, drawn, ink.Min, draw.Src)
	return picture, colored
}
