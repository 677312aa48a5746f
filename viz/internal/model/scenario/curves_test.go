package scenario

import (
	"strings"
	"testing"

	"ringscope/viz/internal/model/fleet"
)

func TestCurvesSurviveTheLinkAndTheFile(t *testing.T) {
	s := Default()
	s.Curves = Curves{
		OtherSizes: NumberSet{4, 300, 65536}, OtherWidths: NumberSet{24},
		Goal: GoalCV, LoadLimit: 1.125, CVLimit: 0.75, Budget: 250, Batch: 3,
	}
	if got, err := ParseLink(s.Link(DefaultBaseURL)); err != nil || got != s {
		t.Errorf("the link gave %+v, %v", got.Curves, err)
	}
	if got, err := ParseFile(string(s.File())); err != nil || got != s {
		t.Errorf("the file gave %+v, %v", got.Curves, err)
	}
}

func TestOverlaysAreASortedSet(t *testing.T) {
	s, err := ParseLink("#curves-bits=64,16,64")
	if got := s.Curves.OtherWidths; err != nil || got != (NumberSet{16, 64}) || got.Toggled(16) != (NumberSet{64}) {
		t.Errorf("got %v, %v", got, err)
	}
	if full := (NumberSet{1, 2, 3, 4}); full.Toggled(5) != full {
		t.Errorf("a full set became %v", full.Toggled(5))
	}
}

func TestBadCurvesKeysAreNamed(t *testing.T) {
	for _, pair := range []string{
		"curves-n=1", "curves-n=2,3,4,5,6", "curves-bits=65", "curves-bits=wide", "curves-goal=mean",
		"curves-load=1", "curves-cv=0", "curves-budget=0", "curves-batch=-1",
	} {
		key, _, _ := strings.Cut(pair, "=")
		if _, err := ParseLink("#" + pair); err == nil || !strings.HasPrefix(err.Error(), key+" ") {
			t.Errorf("%s gave the error %v", pair, err)
		}
	}
}

func TestWeightFactorKeepsProportions(t *testing.T) {
	equal, tiers, own := DefaultRing(), DefaultRing(), DefaultRing()
	equal.N, equal.Weight = 2, 50
	tiers.N, tiers.Weights, tiers.HeavyPercent, tiers.HeavyWeight, tiers.Weight = 2, Tiers, 50, 150, 100
	own.N, own.Weights, own.Fleet = 2, Own, FleetOf([]fleet.Server{{Name: "a", Weight: 250}, {Name: "b", Weight: 100}})
	for r, want := range map[Ring][2]int{equal: {3, 3}, tiers: {9, 6}, own: {15, 6}} {
		factor, _ := r.WeightFactor()
		roster := r.WithWeightFactor(3).Roster()
		if got := [2]int{roster.At(0).Weight, roster.At(1).Weight}; factor != 50 || got != want {
			t.Errorf("%s weights have the factor %d and scale to %v, want 50 and %v", r.Weights, factor, got, want)
		}
	}
}
