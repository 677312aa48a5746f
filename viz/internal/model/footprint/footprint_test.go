package footprint

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

func TestPointTakesEachLayoutApart(t *testing.T) {
	post := Size{Points: 20_480_000, Servers: 2048, Bits: 32, SystemBytes: 8}
	wide := func(bits int) Size { return Size{Points: 20_480_000, Servers: 2048, Bits: bits, SystemBytes: 16} }
	const directory = 4 * 65537.0 / 20_480_000
	for _, c := range []struct {
		size   Size
		layout ring.Layout
		want   Point
	}{
		{post, scenario.LayoutNative, Point{Hash: 4, Server: 4}},
		{post, ring.LayoutPlain, Point{Hash: 4, Server: 4}},
		{post, LayoutPadded, Point{Hash: 4, Server: 2, Padding: 2}},
		{post, ring.LayoutPacked, Point{Hash: 4, Server: 2}},
		{post, ring.LayoutCompact, Point{Hash: 2, Server: 2, DirectoryBits: 16, Directory: directory}},
		{wide(33), ring.LayoutPlain, Point{Hash: 8, Server: 4, Padding: 4}},
		{wide(33), ring.LayoutPacked, Point{Hash: 5, Server: 2}},
		{wide(40), ring.LayoutCompact, Point{Hash: 3, Server: 2, DirectoryBits: 16, Directory: directory}},
		{wide(64), LayoutPadded, Point{Hash: 8, Server: 2, Padding: 6}},
		{wide(64), ring.LayoutPacked, Point{Hash: 8, Server: 2}},
		{wide(64), ring.LayoutCompact, Point{Hash: 6, Server: 2, DirectoryBits: 16, Directory: directory}},
		{Size{Points: 24, Servers: 6, Bits: 32}, ring.LayoutCompact, Point{Hash: 4, Server: 1}},
		{Size{Points: 160, Servers: 1, Bits: 32, SystemBytes: 16}, scenario.LayoutNative, Point{Hash: 4, Server: 12}},
		{Size{Points: 160, Servers: 1, Bits: 32, SystemBytes: 6}, scenario.LayoutNative, Point{Hash: 4, Server: 4}},
	} {
		if got := c.size.Point(c.layout); got != c.want {
			t.Errorf("%+v in %s is %+v, want %+v", c.size, c.layout, got, c.want)
		}
	}
}

func TestPointsAddUpToTheirRing(t *testing.T) {
	// Some of these counts lie where a larger directory starts to pay.
	for _, points := range []int64{1, 12, 13, 1027, 1028, 1029, 261_120, 262_148, 2e6, 67_108_868, 5e8, 1e15, 1 << 62} {
		for bits := 4; bits <= 64; bits++ {
			for _, layout := range []ring.Layout{ring.LayoutPlain, LayoutPadded, ring.LayoutPacked, ring.LayoutCompact} {
				size := Size{Points: points, Servers: 300, Bits: bits}
				p := size.Point(layout)
				sum := p.Bytes() * float64(size.Stored())
				if math.Abs(sum/size.Bytes(layout)-1) > 1e-9 || 8*p.Hash+p.DirectoryBits < bits || p.Server < 2 || p.Padding < 0 {
					t.Fatalf("%+v in %s: %+v comes to %g bytes, and the ring has %g", size, layout, p, sum, size.Bytes(layout))
				}
			}
		}
	}
}

func TestBytesAreThoseOfAStoredRing(t *testing.T) {
	for _, bits := range []int{8, 32, 48} {
		spec := scenario.DefaultRing()
		spec = spec.WithNumber(ring.SettingBits, bits)
		r, err := ring.New(spec.Config())
		if err != nil {
			t.Fatal(err)
		}
		for _, layout := range []ring.Layout{ring.LayoutPlain, ring.LayoutPacked, ring.LayoutCompact} {
			table, err := r.Store(context.Background(), layout, ring.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got := (Size{Points: 16_000, Servers: 100, Bits: bits}).Bytes(layout); got != float64(table.Bytes()) {
				t.Errorf("%d bits, %s: %g bytes, but the stored ring has %d", bits, layout, got, table.Bytes())
			}
		}
	}
}

func TestWaterfall(t *testing.T) {
	for _, c := range []struct {
		bits                        int
		packing, thinning, together float64
	}{
		{32, -0.25, -0.9, -0.925},
		{40, -0.5625, -0.9, -0.95625},
		{64, -0.375, -0.9, -0.9375},
		{8, -0.25, 0, -0.25}, // all 256 slots are still taken
	} {
		ringOf := func(servers int) Ring {
			size := func(k int) Variant {
				return Variant{Size: Size{Points: int64(k * servers), Servers: servers, Bits: c.bits}}
			}
			return Ring{size(160), size(16)}
		}
		m := scenario.Default().Memory
		w := WaterfallOf([]Ring{ringOf(100), {}, ringOf(50)}, m)
		for _, f := range []Fall{w.Ring, w.Process, w.Fleet} {
			got := []float64{f.Packing(), f.Thinning(), f.Together()}
			if !slices.EqualFunc(got, []float64{c.packing, c.thinning, c.together}, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
				t.Errorf("%d bits: %+v falls by %v", c.bits, f, got)
			}
		}
		if w.Rings != 2 || w.Point.Together() != c.packing || w.Fleet.Saved() != float64(m.Processes)*w.Process.Saved() {
			t.Errorf("%d bits: %+v", c.bits, w)
		}
	}
}

func dealt(t *testing.T, servers int, rule scenario.FeatureRule) Features {
	t.Helper()
	spec := scenario.DefaultRing()
	spec.N = servers
	f, err := FeaturesOf(spec.Roster(), rule)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestDealtFeaturesAreIndependentDraws(t *testing.T) {
	f := dealt(t, 20_000, scenario.FeatureRule{Count: 8, Percent: 30})
	for needs, want := range map[Combination]float64{0: 1, 1: 0.3, 1 << 7: 0.3, 0b101: 0.09, 0b11100: 0.027} {
		if got := float64(len(f.Qualifying(needs))) / 20_000; math.Abs(got-want) > 0.01 {
			t.Errorf("%.3f of the servers have %s, want about %g", got, needs.Letters(), want)
		}
	}
}

func TestServersKeepTheirFeaturesAsSlidersMove(t *testing.T) {
	few := dealt(t, 50, scenario.FeatureRule{Count: 3, Percent: 40, Seed: 7})
	more := dealt(t, 80, scenario.FeatureRule{Count: 6, Percent: 40, Seed: 7})
	likelier := dealt(t, 50, scenario.FeatureRule{Count: 3, Percent: 70, Seed: 7})
	for i, has := range few.Of {
		if more.Of[i]&0b111 != has || likelier.Of[i]&has != has {
			t.Fatalf("server %d has %b, then %b and %b", i, has, more.Of[i], likelier.Of[i])
		}
	}
	if slices.Equal(few.Of, dealt(t, 50, scenario.FeatureRule{Count: 3, Percent: 40, Seed: 8}).Of) {
		t.Error("another seed dealt the same features")
	}
}

func named(features ...[]string) (Features, error) {
	var servers []fleet.Server
	for i, has := range features {
		servers = append(servers, fleet.Server{Name: fmt.Sprint("s", i), Weight: 1, Features: has})
	}
	return FeaturesOf(scenario.Ring{Fleet: scenario.FleetOf(servers)}.Roster(), scenario.FeatureRule{Count: 5, Percent: 100})
}

func TestAFleetsOwnFeaturesComeBeforeTheRule(t *testing.T) {
	f, err := named(nil, []string{"video", "pci"}, []string{"pci"})
	if err != nil || !f.Named || !slices.Equal(f.Names, []string{"video", "pci"}) || !slices.Equal(f.Of, []Combination{0, 0b11, 0b10}) {
		t.Fatalf("got %+v, %v", f, err)
	}
	if got := f.Qualifying(0b10); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("servers %v have pci", got)
	}
	if got := f.Shared(f.Qualifying(0b01)); got != 0b11 {
		t.Errorf("the servers with video share %b", got)
	}
}

func TestANinthFeatureIsNamed(t *testing.T) {
	if _, err := named(strings.Fields("a b c d e f g h ninth")); err == nil || !strings.Contains(err.Error(), `limit of 8 features: "ninth"`) {
		t.Errorf("got %v", err)
	}
}
