package paint

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/typeface"
)

const (
	atlasPx = 2048
	// subpixelSteps is how many positions within a pixel a glyph is rasterised for.
	subpixelSteps = 3
)

// A sprite is a glyph's position in the atlas, and its offset from the pen.
type sprite struct {
	srcX, srcY, x, y, w, h int16
	placed                 bool
}

// A spriteCache holds the sprites of one weight at one size, by glyph and subpixel step.
type spriteCache struct{ sprites []sprite }

type faceKey struct {
	bold   bool
	sizePx float64
}

// An atlas packs glyphs into rows of one texture, as they are first needed.
type atlas struct {
	image  *ebiten.Image
	caches map[faceKey]*spriteCache

	x, y, rowH int
	pending    []pendingGlyph
}

type pendingGlyph struct {
	at   image.Rectangle
	mask *image.Alpha
}

func newAtlas() atlas {
	return atlas{
		image:  ebiten.NewImageWithOptions(image.Rect(0, 0, atlasPx, atlasPx), &ebiten.NewImageOptions{Unmanaged: true}),
		caches: map[faceKey]*spriteCache{},
	}
}

func (a *atlas) cache(key faceKey) *spriteCache {
	if a.caches[key] == nil {
		a.caches[key] = &spriteCache{}
	}
	return a.caches[key]
}

// place finds room for a glyph; it fails when the atlas is full.
func (a *atlas) place(mask *image.Alpha) (sprite, bool) {
	w, h := mask.Rect.Dx(), mask.Rect.Dy()
	if a.x+w > atlasPx {
		a.x, a.y, a.rowH = 0, a.y+a.rowH, 0
	}
	if a.y+h > atlasPx {
		return sprite{}, false
	}
	s := sprite{int16(a.x), int16(a.y), int16(mask.Rect.Min.X), int16(mask.Rect.Min.Y), int16(w), int16(h), true}
	if w > 0 && h > 0 {
		a.pending = append(a.pending, pendingGlyph{image.Rect(a.x, a.y, a.x+w, a.y+h), mask})
	}
	a.x, a.rowH = a.x+w, max(a.rowH, h)
	return s, true
}

func (a *atlas) reset() {
	for _, cache := range a.caches {
		clear(cache.sprites)
	}
	a.x, a.y, a.rowH = 0, 0, 0
}

// upload sends new glyphs to the texture together, just before they are drawn.
func (a *atlas) upload() {
	for _, g := range a.pending {
		pixels := make([]byte, 4*len(g.mask.Pix))
		for i, coverage := range g.mask.Pix {
			pixels[4*i+3] = coverage
		}
		a.image.SubImage(g.at).(*ebiten.Image).WritePixels(pixels)
	}
	a.pending = a.pending[:0]
}

func (p *Painter) sprite(cache *spriteCache, key faceKey, glyph typeface.Glyph, subpixel int) sprite {
	slot := int(glyph.Index)*subpixelSteps + subpixel
	if short := slot + 1 - len(cache.sprites); short > 0 {
		cache.sprites = append(cache.sprites, make([]sprite, short)...)
	}
	if !cache.sprites[slot].placed {
		mask := typeface.Of(key.bold).Rasterize(glyph, key.sizePx, float64(subpixel)/subpixelSteps)
		s, ok := p.atlas.place(mask)
		if !ok {
			p.flush()
			p.atlas.reset()
			s, _ = p.atlas.place(mask)
		}
		cache.sprites[slot] = s
	}
	return cache.sprites[slot]
}

func (p *Painter) text(s *shape.Shape) {
	m := &p.mesh
	face := typeface.Of(s.Bold)
	key := faceKey{s.Bold, s.Size * m.scale}
	cache := p.atlas.cache(key)
	pen := m.device(shape.Pt(s.Rect.X, s.Baseline()))
	pen.X, pen.Y = round(pen.X), round(pen.Y)
	var previous rune
	for _, r := range s.Text {
		glyph := face.Glyph(r)
		pen.X += face.Kern(previous, r) * key.sizePx
		previous = r
		steps := round(pen.X * subpixelSteps)
		left := math.Floor(steps / subpixelSteps)
		pen.X += glyph.Advance * key.sizePx
		g := p.sprite(cache, key, glyph, int(steps-left*subpixelSteps))
		if g.w == 0 {
			continue
		}
		x, y, w, h := left+float64(g.x), pen.Y+float64(g.y), float64(g.w), float64(g.h)
		srcX, srcY := float64(g.srcX), float64(g.srcY)
		for _, across := range [2]float64{0, w} {
			side := m.pair(across > 0)
			place(&side[0], x+across, y, srcX+across, srcY, 0, 0, -1, 0)
			place(&side[1], x+across, y+h, srcX+across, srcY+h, 0, 0, -1, 0)
		}
	}
}
