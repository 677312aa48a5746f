package result

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

func resultOn[R any](t *testing.T, server *Server, job Job) *R {
	t.Helper()
	result, err := server.run(t.Context(), 0, job)
	if err != nil {
		t.Fatal(err)
	}
	return result.(*R)
}

func quietServer() *Server { return NewServer(func(Message) {}, nil) }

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
	spec, server := scenario.DefaultRing().Resized(5), quietServer()
	m := resultOn[Measurement](t, server, Measure{spec})
	whole := resultOn[Detail](t, server, Window{Ring: spec, Stretch: StretchOf(1<<62, 1), Lanes: true, Servers: [8]int{0, 1, 2, 3, 4, -1, -1, -1}})
	for i, s := range m.Stats.Servers {
		for _, lanes := range []*Lanes{m.Lanes, whole.Lanes} {
			if got := lanes.Owned(i, 0, lanes.Bins); math.Abs(got-s.Share) > 1e-3 {
				t.Errorf("server %d: %d bins add up to %v, and its share is %v", i, lanes.Bins, got, s.Share)
			}
		}
	}
}

func TestHeldRegionsOfAHugeRingAreTheEnginesOwn(t *testing.T) {
	spec, server := scenario.DefaultRing(), quietServer()
	spec.K = 45_000
	r, _ := ring.New(spec.Config())
	var held *heldRegions
	// The first window wraps; the second lies in its margins.
	for _, stretch := range []Stretch{StretchOf(math.MaxUint64-1<<47, 1e-4), StretchOf(1<<52, 1e-5)} {
		want, _ := collectRegions(t.Context(), r, stretch.First>>32, stretch.Last>>32, 0, ring.Options{})
		if got := resultOn[Detail](t, server, Window{Ring: spec, Stretch: stretch}).Regions; len(want) < 20 || !reflect.DeepEqual(got, want) {
			t.Errorf("%x: got %d regions, want %d", stretch, len(got), len(want))
		}
		if server.held == nil || held != nil && held != server.held {
			t.Error("the regions were not kept")
		}
		held = server.held
	}
}

func TestTableSortsNamesByTheirNumbersAndExportsThemAsText(t *testing.T) {
	spec, _ := scenario.DefaultRing().With(scenario.Settings{"fleet": string(scenario.FleetOf([]fleet.Server{
		{Name: "cache-10", Weight: 1}, {Name: "=1+1,\"x\"", Weight: 1}, {Name: "cache-9", Weight: 1},
	}))})
	if got := resultOn[Order](t, quietServer(), SortServers{spec, ByName}).Servers; !reflect.DeepEqual(got, []int32{1, 2, 0}) {
		t.Errorf("the order is %v", got)
	}
	if got := resultOn[Measurement](t, quietServer(), Measure{spec}).CSV(); !strings.Contains(got, "\n\"'=1+1,\"\"x\"\"\",1,false,160,0,") {
		t.Errorf("the CSV is\n%s", got)
	}
}
