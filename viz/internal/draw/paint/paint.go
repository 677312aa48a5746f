// Package paint draws shapes with Ebitengine.
package paint

import (
	_ "embed" // for the shader
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"ringscope/viz/internal/draw/shape"
)

//go:embed shader.kage
var shaderSource []byte

// A Painter turns shapes into triangles with soft edges.
type Painter struct {
	shader *ebiten.Shader
	atlas  atlas
	mesh   mesh

	target *ebiten.Image // the part of the image inside the current clip
	clip   shape.Rect
}

// New returns a Painter.
func New() (*Painter, error) {
	shader, err := ebiten.NewShader(shaderSource)
	return &Painter{shader: shader, atlas: newAtlas()}, err
}

// Draw paints what lies in an area of shapes on dst, with origin at its corner
// and scale device pixels to a layout pixel.
func (p *Painter) Draw(dst *ebiten.Image, shapes []shape.Shape, area shape.Rect, origin shape.Point, scale float64) {
	m := &p.mesh
	m.origin, m.scale = origin, scale
	areaPx := m.pixels(area).Intersect(dst.Bounds())
	// Computing a line's bounds costs nearly as much as drawing it, so do it only in a partial repaint.
	partial := areaPx != dst.Bounds()
	clipTo := func(r shape.Rect) {
		p.flush()
		p.clip, p.target = r.Intersect(area).Inset(-1, -1), dst.SubImage(m.pixels(r).Intersect(areaPx)).(*ebiten.Image)
	}
	clipTo(area)
	hidden := false
	for i := range shapes {
		s := &shapes[i]
		if s.Kind == shape.KindClip {
			clipTo(s.Rect)
			hidden = p.target.Bounds().Empty()
			continue
		}
		if hidden || partial && !p.clip.Overlaps(s.Bounds()) || !partial && s.Points == nil && !p.clip.Overlaps(s.Rect) {
			continue
		}
		m.setColor(s.Color)
		switch s.Kind {
		case shape.KindBox:
			m.box(s)
		case shape.KindDisc:
			m.disc(s)
		case shape.KindLine:
			m.line(s)
		case shape.KindBand:
			m.band(s)
		case shape.KindText:
			p.text(s)
		}
	}
	p.flush()
}

// Picture paints the part of shapes inside bounds into a new image. It works
// only while the game runs.
func (p *Painter) Picture(shapes []shape.Shape, bounds shape.Rect, scale float64) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, int(math.Round(bounds.W*scale)), int(math.Round(bounds.H*scale))))
	offscreen := ebiten.NewImage(picture.Rect.Dx(), picture.Rect.Dy())
	defer offscreen.Deallocate()
	p.Draw(offscreen, shapes, bounds, shape.Pt(bounds.X, bounds.Y), scale)
	offscreen.ReadPixels(picture.Pix)
	return picture
}

func (p *Painter) flush() {
	m := &p.mesh
	if len(m.indices) > 0 && !p.target.Bounds().Empty() {
		p.atlas.upload()
		p.target.DrawTrianglesShader32(m.vertices, m.indices, p.shader,
			&ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{p.atlas.image}})
	}
	m.vertices, m.indices = m.vertices[:0], m.indices[:0]
}
