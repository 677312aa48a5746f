package ring_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"ringscope/ring"
)

// exactFlows adds up, for two rings of the same servers, the share that each pair of servers exchanges.
func exactFlows(t *testing.T, from, to *ring.Ring) map[[2]int]float64 {
	var ends []uint64
	for _, r := range []*ring.Ring{from, to} {
		for _, region := range regionsOf(r, 0, lastSlot(r), ring.Options{}) {
			ends = append(ends, region.Last)
		}
	}
	ends = append(ends, lastSlot(from))
	slices.Sort(ends)
	ends = slices.Compact(ends)
	before, after := must(from.Owners(t.Context(), ends, ring.Options{})), must(to.Owners(t.Context(), ends, ring.Options{}))
	flows, start := map[[2]int]float64{}, uint64(0)
	for i, end := range ends {
		if before[i] != after[i] {
			flows[[2]int{before[i], after[i]}] += float64(end+1-start) / (1 << 32)
		}
		start = end + 1
	}
	return flows
}

func TestFlowsAreExactOrSayThatTheyAreLowerBounds(t *testing.T) {
	for name, c := range map[string]struct {
		servers, k int
		partial    bool
	}{
		"a matrix":   {300, 160, false},
		"a map":      {3000, 10, false},
		"a full map": {3000, 120, true},
	} {
		t.Run(name, func(t *testing.T) {
			from := must(ring.New(ring.Config{Servers: fleet(c.servers, 1), K: c.k}))
			to := must(ring.New(ring.Config{Servers: fleet(c.servers, 1), K: c.k, Seed: 1}))
			diff, exact := must(ring.Compare(t.Context(), from, to, ring.Options{})), exactFlows(t, from, to)
			if diff.FlowsPartial != c.partial || len(diff.Flows) != 1024 {
				t.Fatalf("of %d flows, %d are listed, and FlowsPartial is %v", len(exact), len(diff.Flows), diff.FlowsPartial)
			}
			if !slices.IsSortedFunc(diff.Flows, func(a, b ring.Flow) int { return cmp.Compare(b.Share, a.Share) }) {
				t.Error("the largest flows are not first")
			}
			short := 0
			for _, flow := range diff.Flows {
				if want := exact[[2]int{flow.From, flow.To}]; flow.Share > want {
					t.Fatalf("%+v is more than the %v that moves", flow, want)
				} else if flow.Share < want {
					short++
				}
			}
			shares := slices.Sorted(maps.Values(exact))
			if least := shares[len(shares)-1024]; (short > 0) != c.partial || !c.partial && diff.Flows[1023].Share != least {
				t.Errorf("%d flows fall short, and the least is %v of %v", short, diff.Flows[1023].Share, least)
			}
			var moved, lost float64
			for pair, share := range exact {
				if moved += share; pair[0] == 0 {
					lost += share
				}
			}
			near(t, "moved", diff.Moved, moved, 0)
			near(t, "the first server's loss", diff.Servers[0].Lost, lost, 0)
		})
	}
}
