package rollout

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ringscope/ring"
)

func drawRouting(t *rapid.T) Routing {
	return Routing{Sites(rapid.Uint32().Draw(t, "sites")), rapid.IntRange(0, Buckets).Draw(t, "share")}
}

func TestBucketIsStable(t *testing.T) {
	for key, want := range map[string]int{"": 62, "/item/1": 48, "/item/123": 33} {
		if got := Bucket(key); got != want {
			t.Errorf("Bucket(%q) = %d, want %d", key, got, want)
		}
	}
	if n := testing.AllocsPerRun(10, func() { Bucket("/item/123") }); n != 0 {
		t.Errorf("Bucket allocates %v times", n)
	}
	a, b := fewerPoints(3), fewerPoints(7)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.String().Draw(t, "key")
		placed := func(r *Router) Key { return must(r.placeOne(newTask(t.Context(), nil), name)) }
		onA, onB := placed(a), placed(b)
		if onA.Bucket != onB.Bucket || onA.Bucket != Bucket(name) {
			t.Fatalf("the bucket depends on the rings: %v, %v", onA, onB)
		}
	})
}

func TestBucketIsIndependentOfRingPosition(t *testing.T) {
	crc := must(ring.New(ring.Config{System: "nginx", Servers: servers(4)}))
	keys := must(NewRouter(ideal(servers(4), 10), crc).Catalogue(t.Context(), 80_000, nil))
	for v := range 2 {
		for _, shift := range []int{0, 28} {
			var cells [16][Buckets]float64
			for _, k := range keys {
				cells[k.Routes[v].Hash>>shift&15][k.Bucket]++
			}
			expected, chiSquared := float64(len(keys))/(16*Buckets), 0.0
			for _, row := range cells {
				for _, n := range row {
					chiSquared += (n - expected) * (n - expected) / expected
				}
			}
			near(t, "chi-squared", chiSquared, 16*Buckets-1, 230) // four standard deviations
		}
	}
}

func TestWiderRoutingOnlyAddsKeysToV2(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low, more := drawRouting(t), drawRouting(t)
		high := Routing{low.Sites | more.Sites, max(low.Share, more.Share)}
		site, onV2 := rapid.IntRange(0, MaxSites-1).Draw(t, "site"), 0
		for bucket := range Buckets {
			chosen := low.Choose(site, bucket)
			if chosen > high.Choose(site, bucket) {
				t.Fatalf("bucket %d went back to v1", bucket)
			}
			if _, packed := newRequest(5, Key{Bucket: bucket}).route(low.ShareAt(site)); Version(packed) != chosen {
				t.Fatalf("the simulation and the router disagree on bucket %d", bucket)
			}
			onV2 += int(chosen)
		}
		if onV2 != low.ShareAt(site) {
			t.Fatalf("%d buckets on v2, want %d", onV2, low.ShareAt(site))
		}
	})
}

func TestRollbackRestoresEveryOwner(t *testing.T) {
	r := fewerPoints(10)
	keys := must(r.Catalogue(t.Context(), 300, nil))
	var hashes []uint64
	for i := range keys {
		hashes = append(hashes, r.rings[V1].Hash(Item(i+1)))
	}
	owners := must(r.rings[V1].Owners(t.Context(), hashes, ring.Options{}))
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(1, 500).Draw(t, "rollback")
		routing := drawPlan(t).RollBack(at).RoutingAt(at + rapid.IntRange(0, 500).Draw(t, "later"))
		site := rapid.IntRange(0, MaxSites-1).Draw(t, "site")
		for i, k := range keys {
			if got := k.Routes[routing.Choose(site, k.Bucket)].Owner; got != owners[i] {
				t.Fatalf("%s is on server %d, was on %d", k.Name, got, owners[i])
			}
		}
	})
}

func TestServersAreMatchedByName(t *testing.T) {
	reversed := servers(10)
	slices.Reverse(reversed)
	o := simulate(t, NewRouter(ideal(servers(10), 20), ideal(reversed, 20)), smallSettings(), AllAtOnce())[0]
	if o.Origin.Peak() != 1 || o.Scale.Servers != 10 {
		t.Errorf("origin traffic peaks at %v among %d servers", o.Origin.Peak(), o.Scale.Servers)
	}
}

func BenchmarkBucket(b *testing.B) {
	for b.Loop() {
		Bucket("/item/12345")
	}
}
