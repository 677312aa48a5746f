package paint

import (
	"image"
	"testing"
)

func TestARunWiderThanTheAtlasIsPlacedInPiecesUntilTheAtlasIsFull(t *testing.T) {
	var a atlas
	picture := image.NewRGBA(image.Rect(-3, -500, 2*atlasPx+10, 100))
	pieces, ok := a.placeRun(picture, true)
	next := picture.Rect.Min.X
	for _, piece := range pieces {
		if int(piece.x) != next || piece.srcX+piece.w > atlasPx || !piece.colored {
			t.Errorf("the piece at %d is %+v", next, piece)
		}
		next += int(piece.w)
	}
	if !ok || next != picture.Rect.Max.X {
		t.Errorf("the pieces end at %d, and the picture at %d", next, picture.Rect.Max.X)
	}
	if _, ok := a.placeRun(picture, true); ok {
		t.Error("a full atlas took another run")
	}
	a.reset()
	if _, ok := a.placeRun(picture, true); !ok || len(a.pending) != len(pieces) {
		t.Errorf("after a reset, %d pieces wait for upload", len(a.pending))
	}
}
