package chart

import (
	"testing"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
)

func TestEveryKeyStartsAndEndsInItsServersBin(t *testing.T) {
	for _, keys := range []string{"n=4&k=3&change=join", "n=20&k=4&change=leave", "n=300&k=8", "system=modulo&n=300&change=fail"} {
		s, err := scenario.ParseLink("#view=migrate&" + keys)
		if err != nil {
			t.Fatal(err)
		}
		m, err := result.Run(t.Context(), result.FindMoves{Rings: result.Compare{From: s.Ring, To: s.Target()}}, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		for version := range 2 {
			var c shape.Canvas
			k := KeyMoves{Moves: m, Palette: Palette{Theme: theme.Light, Roster: m.Fleet.Roster(), Lit: -1}, Progress: float64(version)}
			next := 0
			for _, bin := range k.DrawBins(&c, shape.Box(0, 0, 600, 300)) {
				want, places := 0, map[shape.Point]bool{}
				for _, key := range m.Sample {
					if key.Owner[version] >= bin.First && key.Owner[version] <= bin.Last {
						want++
					}
				}
				for _, s := range c.Shapes {
					if at := s.Rect.Center(); s.Kind == shape.KindDisc && s.Width == 0 && bin.Rect.Contains(at) {
						places[shape.Pt(float64(float32(at.X)), float64(float32(at.Y)))] = true // a key and its outline are one
					}
				}
				if bin.First != next || len(places) != want || bin.Keys[version] != want {
					t.Errorf("%s, v%d: %+v shows %d keys, want %d", keys, version+1, bin, len(places), want)
				}
				next = bin.Last + 1
			}
			if next != len(m.Memberships) {
				t.Errorf("%s: the bins hold %d of %d servers", keys, next, len(m.Memberships))
			}
		}
	}
}

func TestNearlyAllKeysAreNot100Percent(t *testing.T) {
	for fraction, want := range map[float64]string{0.5: "50.0%", 0.99952: "99.952%", 0.9999: "99.990%", 0.9992: "99.92%", 1: "100%"} {
		if got := Share(fraction); got != want {
			t.Errorf("%v is %s, want %s", fraction, got, want)
		}
	}
}
