package chart

import (
	"fmt"
	"math"
	"testing"

	"ringscope/viz/internal/draw/shape"
)

func TestBentTracksStayInTheirRoomAndCanBeReadBack(t *testing.T) {
	room := shape.Box(10, 20, 500, 300)
	for bend := 0.0; bend <= 1; bend += 0.125 {
		track := Bent(room, bend)
		for at := 0.01; at < 1; at += 0.07 {
			if p := track.At(at, 0); !room.Inset(-1, -1).Contains(p) {
				t.Errorf("bend %v: %v lies outside", bend, p)
			}
			if got, height := track.Locate(track.At(at, -12)); math.Abs(got-at) > 1e-9 || math.Abs(height+12) > 1e-6 {
				t.Errorf("bend %v: %v, -12 came back as %v, %v", bend, at, got, height)
			}
		}
	}
}

func TestPiecesAreExactAcrossTheWrapAtAnyWidth(t *testing.T) {
	for _, bits := range []int{4, 32, 64} {
		last := uint64(math.MaxUint64) >> (64 - bits)
		// Eight slots, four on each side of zero.
		axis := Axis{Span: math.Ldexp(8, -bits), Bits: bits}
		axis.From = axis.Start(last - 3)
		for want, slots := range map[string][2]uint64{
			"[[0.375 0.75]]":        {last, 1},
			"[[0 0.125] [0.875 1]]": {3, last - 3},
			"[[0 0.5] [0.5 1]]":     {0, last},
			"[]":                    {5, 6},
		} {
			pieces := [][2]float64{}
			axis.Pieces(slots[0], slots[1], func(t0, t1 float64) { pieces = append(pieces, [2]float64{t0, t1}) })
			if got := fmt.Sprint(pieces); got != want {
				t.Errorf("%d bits, slots %v: got %s, want %s", bits, slots, got, want)
			}
		}
		if got := axis.Slot(0.55); got != 0 || axis.Middle(0) != 0.5625 {
			t.Errorf("%d bits: slot 0 is misplaced", bits)
		}
	}
}
