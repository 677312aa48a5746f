package ring_test

import (
	"context"
	"fmt"
	"math"
	"slices"

	"ringscope/ring"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t failer, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s = %.12g, want %.12g ± %g", what, got, want, tolerance)
	}
}

// fleet returns n servers from 10.0.0.0:443 up.
func fleet(n, weight int) []ring.Server {
	servers := make([]ring.Server, n)
	for i := range servers {
		servers[i] = ring.Server{Name: fmt.Sprintf("10.0.%d.%d:443", i/256, i%256), Weight: weight}
	}
	return servers
}

func named(names ...string) []ring.Server {
	servers := make([]ring.Server, len(names))
	for i, name := range names {
		servers[i] = ring.Server{Name: name, Weight: 1}
	}
	return servers
}

func measure(r *ring.Ring) *ring.Stats {
	return must(r.Measure(context.Background(), ring.Options{}))
}

func ownerOf(r *ring.Ring, key string) int {
	return must(r.Owners(context.Background(), []uint64{r.Hash(key)}, ring.Options{}))[0]
}

func lastSlot(r *ring.Ring) uint64 { return math.MaxUint64 >> (64 - r.Bits()) }

var layouts = []ring.Layout{ring.LayoutPlain, ring.LayoutPacked, ring.LayoutCompact}

func describe(value any) string { return fmt.Sprintf("%+v", value) }

func regionsOf(r *ring.Ring, first, last uint64, o ring.Options) (all []ring.Region) {
	must(0, r.Regions(context.Background(), first, last, o, func(batch []ring.Region) bool {
		for _, region := range batch {
			region.Losers = slices.Clone(region.Losers)
			all = append(all, region)
		}
		return true
	}))
	return all
}
