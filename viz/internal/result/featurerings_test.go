package result

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/job"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/footprint"
	"ringscope/viz/internal/model/scenario"
)

func ringSetOf(t *testing.T, job FeatureRings) *RingSet {
	t.Helper()
	set, err := Run(t.Context(), job, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// firstRingSet returns a job's first early result, and cancels the rest.
func firstRingSet(t *testing.T, j FeatureRings) *RingSet {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var first *RingSet
	_, err := NewHandler(nil)(job.NewTask(ctx, 0, j, func(m job.Message) {
		if m.Result != nil && first == nil {
			first = m.Result.(*RingSet)
			cancel()
		}
	}), j)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("the cancelled job ended with %v", err)
	}
	return first
}

func TestPostScaleReachesThePostsFiguresBeforeAnySweep(t *testing.T) {
	s := scenario.Default().AtPostScale()
	set := firstRingSet(t, FeatureRings{Ring: s.Ring, Rule: s.Memory.Features, CutPercent: s.Memory.CutPercent, Budget: 2e8})
	w := footprint.WaterfallOf(set.Rings, s.Memory)
	for _, c := range []struct {
		name              string
		got, want, within float64
	}{
		{"rings", float64(w.Rings), 32, 0},
		{"bytes of a point before", w.Point.Before, 8, 0},
		{"bytes of a point after", w.Point.After, 6, 0},
		{"bytes of the whole ring", w.Ring.Before, 2048 * 100_000 * 8, 0},
		// Exactly 7,537 places in rings: saved links rely on how features are dealt.
		{"bytes of a process", w.Process.Before, 6.0296e9, 0},
		{"packing", w.Fleet.Packing(), -0.25, 1e-12},
		{"fewer points", w.Fleet.Thinning(), -0.9, 1e-12},
		{"together", w.Fleet.Together(), -0.925, 1e-12},
		{"bytes saved", w.Fleet.Saved(), 100.4e12, 0.05e12},
		{"predicted CV before", set.Rings[0].Before.PredictedCV, 0.00316, 1e-5},
		{"predicted CV after", set.Rings[0].After.PredictedCV, 0.0101, 1e-4},
	} {
		if math.Abs(c.got-c.want) > c.within {
			t.Errorf("%s: got %g, want %g", c.name, c.got, c.want)
		}
	}
	if set.Rings[0].Before.Measured {
		t.Error("a prediction is marked as measured")
	}
}

func TestEveryFeatureRingIsTheOneThatExploreOpens(t *testing.T) {
	for _, info := range ring.Systems() {
		if info.System == ring.Modulo {
			continue
		}
		spec := scenario.DefaultRing().WithSystem(info.System)
		spec.N, spec.Weights, spec.Weight, spec.HeavyWeight = 10, scenario.Tiers, 4, 8
		spec, _ = spec.WithServerDown(3, true)
		set := ringSetOf(t, FeatureRings{Ring: spec, Rule: scenario.FeatureRule{Count: 3, Percent: 70}, CutPercent: 75, Budget: 1e7})
		for needs, r := range set.Rings {
			places := set.Features.Qualifying(footprint.Combination(needs))
			for whole, got := range map[scenario.Ring]footprint.Variant{spec: r.Before, set.AfterCut: r.After} {
				m, err := Run(t.Context(), Measure{whole.Only(places)}, nil, nil)
				if err != nil {
					t.Fatal(err)
				}
				if !got.Measured || got.MeasuredCV != m.Stats.CV || got.PredictedCV != m.Prediction.CV || got.Points != m.Stats.Generated {
					t.Errorf("%s, ring %b: %+v, but alone it has CV %g and %d points", info.System, needs, got, m.Stats.CV, m.Stats.Generated)
				}
			}
		}
	}
}

func TestFeatureRingsKeepToTheBudget(t *testing.T) {
	job := FeatureRings{Ring: scenario.DefaultRing(), Rule: scenario.FeatureRule{Count: 3, Percent: 60}, CutPercent: 90, Budget: 12_000}
	set := ringSetOf(t, job)
	swept, unmeasured := -set.Rings[0].Before.Points, 0 // the scenario's own ring is free
	for _, r := range set.Rings {
		for _, v := range []footprint.Variant{r.Before, r.After} {
			if v.Measured {
				swept += v.Points
			} else if unmeasured++; v.PredictedCV == 0 {
				t.Errorf("%+v has no CV at all", v)
			}
		}
	}
	if swept > job.Budget || unmeasured == 0 || !set.Rings[0].Before.Measured || !set.Rings[0].After.Measured {
		t.Errorf("swept %d points and left %d rings; the whole ring is %+v", swept, unmeasured, set.Rings[0])
	}
	job.Budget = set.Needed
	for needs, r := range ringSetOf(t, job).Rings {
		if !r.Before.Measured || !r.After.Measured {
			t.Errorf("the budget said to be needed leaves ring %b unmeasured", needs)
		}
	}
}

func TestCombinationsWithTheSameServersAreSweptOnce(t *testing.T) {
	set := ringSetOf(t, FeatureRings{Ring: scenario.DefaultRing(), Rule: scenario.FeatureRule{Count: 8, Percent: 100}, CutPercent: 90, Budget: 1600})
	if len(set.Rings) != 256 || set.Needed != 1600 || !set.Rings[255].After.Measured || !reflect.DeepEqual(set.Rings[255], set.Rings[0]) {
		t.Errorf("%d rings need %d points, and the last is %+v", len(set.Rings), set.Needed, set.Rings[255])
	}
}

func TestACombinationWithNoServerUpHasNoRing(t *testing.T) {
	spec := scenario.DefaultRing()
	spec.N, spec.Fleet = 2, scenario.FleetOf([]fleet.Server{
		{Name: "a", Weight: 1, Features: []string{"video"}},
		{Name: "b", Weight: 1, Features: []string{"pci"}, Down: true},
	})
	set := ringSetOf(t, FeatureRings{Ring: spec, Budget: 1e6})
	for needs, want := range []bool{true, true, false, false} {
		if got := set.Rings[needs].Exists(); got != want {
			t.Errorf("ring %b exists: %t", needs, got)
		}
	}
}

func TestFeatureRingsPastTheLimitArePredicted(t *testing.T) {
	spec := scenario.DefaultRing()
	spec = spec.WithNumber(ring.SettingBits, 64).WithPointScale(1_000_000).WithWeightFactor(1000)
	set := ringSetOf(t, FeatureRings{Ring: spec, CutPercent: 90, Budget: math.MaxInt64})
	if r := set.Rings[0]; r.Before.Measured || r.After.Measured || r.Before.Bytes(ring.LayoutPacked) != 1e12 || set.Needed != 0 {
		t.Errorf("got %+v, needing %d", r, set.Needed)
	}
}
