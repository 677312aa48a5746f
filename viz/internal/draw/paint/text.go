package paint

import (
	"image"
	"image/draw"
	"math"
	"strings"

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
	placed, colored        bool
}

// A spriteCache holds the sprites of one weight at one size.
type spriteCache struct {
	sprites []sprite // by glyph and subpixel step
	// runs holds text that the fallback drew. A run wider than the atlas has several sprites.
	runs map[string][]sprite
}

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
	at     image.Rectangle
	pixels []byte
}

func newAtlas() atlas {
	return atlas{
		image:  ebiten.NewImageWithOptions(image.Rect(0, 0, atlasPx, atlasPx), &ebiten.NewImageOptions{Unmanaged: true}),
		caches: map[faceKey]*spriteCache{},
	}
}

func (a *atlas) cache(key faceKey) *spriteCache {
	if a.caches[key] == nil {
		a.caches[key] = &spriteCache{runs: map[string][]sprite{}}
	}
	return a.caches[key]
}

// place finds room for a glyph; it fails when the atlas is full.
func (a *atlas) place(glyph image.Image) (sprite, bool) {
	bounds := glyph.Bounds()
	w, h := bounds.Dx(), bounds.Dy()
	if a.x+w > atlasPx {
		a.x, a.y, a.rowH = 0, a.y+a.rowH, 0
	}
	if a.y+h > atlasPx {
		return sprite{}, false
	}
	s := sprite{int16(a.x), int16(a.y), int16(bounds.Min.X), int16(bounds.Min.Y), int16(w), int16(h), true, false}
	if w > 0 && h > 0 {
		texels := image.NewRGBA(bounds)
		draw.Draw(texels, bounds, glyph, bounds.Min, draw.Src)
		a.pending = append(a.pending, pendingGlyph{image.Rect(a.x, a.y, a.x+w, a.y+h), texels.Pix})
	}
	a.x, a.rowH = a.x+w, max(a.rowH, h)
	return s, true
}

func (a *atlas) reset() {
	for _, cache := range a.caches {
		clear(cache.sprites)
		clear(cache.runs)
	}
	a.x, a.y, a.rowH, a.pending = 0, 0, 0, a.pending[:0]
}

// upload sends new glyphs to the texture together, just before they are drawn.
func (a *atlas) upload() {
	for _, g := range a.pending {
		a.image.SubImage(g.at).(*ebiten.Image).WritePixels(g.pixels)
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

// placeRun finds room for a run's picture, in as many pieces as its width needs.
func (a *atlas) placeRun(picture *image.RGBA, colored bool) ([]sprite, bool) {
	var sprites []sprite
	for rest := picture.Rect; !rest.Empty(); rest.Min.X += atlasPx {
		piece := rest
		piece.Max.X = min(rest.Max.X, rest.Min.X+atlasPx)
		s, ok := a.place(picture.SubImage(piece))
		if !ok {
			return nil, false
		}
		s.colored = colored
		sprites = append(sprites, s)
	}
	return sprites, true
}

func (p *Painter) runSprites(cache *spriteCache, key faceKey, run string) []sprite {
	sprites, ok := cache.runs[run]
	if !ok {
		picture, colored := typeface.Of(key.bold).RasterizeRun(run, key.sizePx)
		if sprites, ok = p.atlas.placeRun(picture, colored); !ok {
			p.flush()
			p.atlas.reset()
			sprites, _ = p.atlas.placeRun(picture, colored)
		}
		cache.runs[strings.Clone(run)] = sprites
	}
	return sprites
}

func (p *Painter) text(s *shape.Shape) {
	m := &p.mesh
	face := typeface.Of(s.Bold)
	key := faceKey{s.Bold, s.Size * m.scale}
	cache := p.atlas.cache(key)
	pen := m.device(shape.Pt(s.Rect.X, s.Baseline()))
	pen.X, pen.Y = round(pen.X), round(pen.Y)
	for run, fromFallback := range face.Runs(s.Text) {
		if fromFallback {
			for _, piece := range p.runSprites(cache, key, run) {
				m.sprite(piece, round(pen.X), pen.Y)
			}
			pen.X += face.Width(run, key.sizePx)
			continue
		}
		var previous rune
		for _, r := range run {
			glyph := face.Glyph(r)
			pen.X += face.Kern(previous, r) * key.sizePx
			previous = r
			steps := round(pen.X * subpixelSteps)
			left := math.Floor(steps / subpixelSteps)
			pen.X += glyph.Advance * key.sizePx
			m.sprite(p.sprite(cache, key, glyph, int(steps-left*subpixelSteps)), left, pen.Y)
		}
	}
}

func (m *mesh) sprite(g sprite, penX, penY float64) {
	if g.w == 0 {
		return
	}
	x, y, w, h := penX+float64(g.x), penY+float64(g.y), float64(g.w), float64(g.h)
	srcX, srcY, colored := float64(g.srcX), float64(g.srcY), 0.0
	if g.colored {
		colored = 1
	}
	for _, across := range [2]float64{0, w} {
		side := m.pair(across > 0)
		place(&side[0], x+across, y, srcX+across, srcY, 0, 0, -1, colored)
		place(&side[1], x+across, y+h, srcX+across, srcY+h, 0, 0, -1, colored)
	}
}
