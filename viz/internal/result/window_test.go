package result

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/job"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

// quietWork runs jobs one after another on the same cache.
func quietWork(t *testing.T) Work {
	return newWork(job.NewTask(t.Context(), 0, nil, func(job.Message) {}), newCache(), nil)
}

func resultOn[J Job[R], R any](t *testing.T, w Work, j J) *R {
	t.Helper()
	got, err := j.Run(w)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestMarginsCoverTheirWindow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		window := StretchOf(random.Uint64(), math.Exp2(-61*random.Float64()))
		if wide := window.WithMargins(); !wide.Covers(window) || !wide.Whole() && wide.Span() > 5.01*window.Span() {
			t.Fatalf("%x got the margins %x", window, wide)
		}
	}
}

func TestLanesAddUpToShares(t *testing.T) {
	spec, w := scenario.DefaultRing().Resized(5), quietWork(t)
	m := resultOn(t, w, Measure{spec})
	whole := resultOn(t, w, Window{Ring: spec, Stretch: StretchOf(1<<62, 1), Lanes: true, Servers: [8]int{0, 1, 2, 3, 4, -1, -1, -1}})
	for i, s := range m.Stats.Servers {
		for _, lanes := range []*Lanes{m.Lanes, whole.Lanes} {
			if got := lanes.Owned(i, 0, lanes.Bins); math.Abs(got-s.Share) > 1e-3 {
				t.Errorf("server %d: %d bins add up to %v, and its share is %v", i, lanes.Bins, got, s.Share)
			}
		}
	}
}

func TestKeptRegionsOfAHugeRingAreTheEnginesOwn(t *testing.T) {
	spec, w := scenario.DefaultRing(), quietWork(t)
	spec = spec.WithNumber(ring.SettingK, 45_000)
	r, _ := ring.New(spec.Config())
	var kept *keptRegions
	// The first window wraps; the second lies in its margins.
	for _, stretch := range []Stretch{StretchOf(math.MaxUint64-1<<47, 1e-4), StretchOf(1<<52, 1e-5)} {
		want, _ := w.regions(r, stretch, 0)
		if got := resultOn(t, w, Window{Ring: spec, Stretch: stretch}).Regions; len(want) < 20 || !reflect.DeepEqual(got, want) {
			t.Errorf("%x: got %d regions, want %d", stretch, len(got), len(want))
		}
		if w.cache.regions.Load() == nil || kept != nil && kept != w.cache.regions.Load() {
			t.Error("the regions were not kept")
		}
		kept = w.cache.regions.Load()
	}
}

func TestTableSortsNamesByTheirNumbers(t *testing.T) {
	spec, _ := scenario.DefaultRing().With(scenario.Settings{"fleet": string(scenario.FleetOf([]fleet.Server{
		{Name: "cache-10", Weight: 1}, {Name: "=1+1,\"x\"", Weight: 1}, {Name: "cache-9", Weight: 1},
	}))})
	if got := resultOn(t, quietWork(t), SortServers{spec, ByName}).Servers; !reflect.DeepEqual(got, []int32{1, 2, 0}) {
		t.Errorf("the order is %v", got)
	}
}
