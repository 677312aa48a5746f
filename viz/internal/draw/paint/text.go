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
	// phases is how many positions within a pixel a glyph is rasterised for.
	phases = 3
)

// A sprite is a glyph's place in the atlas, and its offset from the pen.
type sprite struct{ srcX, srcY, x, y, w, h int16 }

// A spriteSheet finds the sprites of one weight at one size, by glyph and phase.
type spriteSheet struct {
	sprites []sprite
	placed  []bool
}

type sheetKey struct {
	bold   bool
	sizePx float64
}

// An atlas packs glyphs into shelves of one texture, as they are first needed.
type atlas struct {
	image  *ebiten.Image
	sheets map[sheetKey]*spriteSheet

	x, y, shelfH int
	pending      []pendingGlyph
}

type pendingGlyph struct {
	at   image.Rectangle
	mask *image.Alpha
}

func newAtlas() atlas {
	return atlas{
		image:  ebiten.NewImageWithOptions(image.Rect(0, 0, atlasPx, atlasPx), &ebiten.NewImageOptions{Unmanaged: true}),
		sheets: map[sheetKey]*spriteSheet{},
	}
}

func (a *atlas) sheet(key sheetKey) *spriteSheet {
	if a.sheets[key] == nil {
		a.sheets[key] = &spriteSheet{}
	}
	return a.sheets[key]
}

// place finds room for a glyph; it fails when the atlas is full.
func (a *atlas) place(mask *image.Alpha) (sprite, bool) {
	w, h := mask.Rect.Dx(), mask.Rect.Dy()
	if a.x+w > atlasPx {
		a.x, a.y, a.shelfH = 0, a.y+a.shelfH, 0
	}
	if a.y+h > atlasPx {
		return sprite{}, false
	}
	s := sprite{int16(a.x), int16(a.y), int16(mask.Rect.Min.X), int16(mask.Rect.Min.Y), int16(w), int16(h)}
	if w > 0 && h > 0 {
		a.pending = append(a.pending, pendingGlyph{image.Rect(a.x, a.y, a.x+w, a.y+h), mask})
	}
	a.x, a.shelfH = a.x+w, max(a.shelfH, h)
	return s, true
}

func (a *atlas) forget() {
	for _, sheet := range a.sheets {
		clear(sheet.placed)
	}
	a.x, a.y, a.shelfH = 0, 0, 0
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

func (p *Painter) sprite(sheet *spriteSheet, key sheetKey, glyph typeface.Glyph, phase int) sprite {
	slot := int(glyph.Index)*phases + phase
	if short := slot + 1 - len(sheet.sprites); short > 0 {
		sheet.sprites = append(sheet.sprites, make([]sprite, short)...)
		sheet.placed = append(sheet.placed, make([]bool, short)...)
	}
	if !sheet.placed[slot] {
		mask := typeface.Of(key.bold).Rasterize(glyph, key.sizePx, float64(phase)/phases)
		s, ok := p.atlas.place(mask)
		if !ok {
			p.flush()
			p.atlas.forget()
			s, _ = p.atlas.place(mask)
		}
		sheet.sprites[slot], sheet.placed[slot] = s, true
	}
	return sheet.sprites[slot]
}

func (p *Painter) text(s *shape.Shape) {
	m := &p.mesh
	face := typeface.Of(s.Bold)
	key := sheetKey{s.Bold, s.Size * m.scale}
	sheet := p.atlas.sheet(key)
	pen := m.device(shape.Pt(s.Rect.X, s.Baseline()))
	pen.X, pen.Y = round(pen.X), round(pen.Y)
	var previous rune
	for _, r := range s.Text {
		glyph := face.Glyph(r)
		pen.X += face.Kern(previous, r) * key.sizePx
		previous = r
		steps := round(pen.X * phases)
		left := math.Floor(steps / phases)
		pen.X += glyph.Advance * key.sizePx
		g := p.sprite(sheet, key, glyph, int(steps-left*phases))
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
