package review

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"ringscope/assets"
	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/read"
)

// example opens an example fleet as the app does.
func example(file string) scenario.Ring {
	found := assets.Examples[slices.IndexFunc(assets.Examples, func(e assets.Example) bool { return e.File == file })]
	pool := must(read.Pools(found.File, found.Text))[0]
	r := must(scenario.DefaultRing().WithFile(pool.Settings))
	return must(withServers(r, pool.Servers...).With(found.Settings))
}

// raises checks that a ring has a finding which says all of texts, and that its fix is free of it.
func raises(t *testing.T, spec scenario.Ring, kind Kind, texts ...string) *Finding {
	t.Helper()
	a := assess(t, spec)
	f := findingOf(a, kind)
	if f == nil {
		t.Fatalf("no %s among %v", kind, a.Findings)
	}
	for _, text := range texts {
		if all := f.Title + "\n" + f.Cost + "\n" + f.Detail + "\n" + f.Fix.Label; !strings.Contains(all, text) {
			t.Errorf("%q is not in:\n%s", text, all)
		}
	}
	if f.Fix.Label == "" {
		t.Fatalf("%s has no fix", kind)
	}
	previewed := must(scenario.ParseLink("#" + previewOf(spec, f.Fix).Fragment())).Target()
	if !slices.Equal(previewed.Config().Servers, f.Fix.Ring.Config().Servers) || previewed.System != f.Fix.Ring.System {
		t.Errorf("the fix does not survive its link")
	}
	if again := findingOf(assess(t, previewed), kind); again != nil {
		t.Errorf("after %q: %v", f.Fix.Label, again.Detail)
	}
	return f
}

func previewOf(spec scenario.Ring, fix Fix) scenario.Scenario {
	s := scenario.Default()
	s.Ring = spec
	return s.Migrating(fix.Ring)
}

func TestTwemproxyCRC32SendsEveryKeyToServer3(t *testing.T) {
	spec := example("twemproxy-crc32.yml")
	s := subjectOf(t, spec)
	var hashes []uint64
	for i := range 10_000 {
		hashes = append(hashes, s.engine.Hash("session:"+strconv.Itoa(i)))
	}
	for i, owner := range must(s.engine.Owners(t.Context(), hashes, ring.Options{})) {
		if name := s.servers[owner].Name; name != "server3" {
			t.Fatalf("key %d goes to %s", i, name)
		}
	}
	if a := assess(t, spec); a.Busiest != "server3" || a.Found.MaxLoad != 4 {
		t.Errorf("the busiest is %s at %v", a.Busiest, a.Found.MaxLoad)
	}
	raises(t, spec, PartialHash, "server3", "100% of keys", "crc32a")
}

func TestEnvoyMovesKeysBetweenSurvivors(t *testing.T) {
	spec := example("envoy-resize.yaml")
	diff := must(compare(t.Context(), subjectOf(t, spec).engine, must(spec.WithoutServer(3)).Config(), ring.Options{}))
	near(t, "moved", diff.Moved, 0.3565, 0.00005)
	near(t, "moved between survivors", diff.MovedBetweenSurvivors, 0.0990, 0.00005)
	raises(t, spec, Unstable, "10.0.0.4:80", "35.65%", "9.90%")
}

func TestNginxHugeWeightTakesOverAGigabyte(t *testing.T) {
	spec := example("nginx-huge-weight.conf")
	if a := assess(t, spec); a.Points != 160_000_154 || a.Found.Bytes < 1.2e9 {
		t.Errorf("%d points take %v bytes", a.Points, a.Found.Bytes)
	}
	if f := raises(t, spec, LargeWeights, "160,000,160 points", "2.56 GB", "only the weights", "from 1,000,000 to 125"); f.Severity != Problem {
		t.Errorf("it is only a %v", f.Severity)
	}
}

func TestTinyRingSlopesWithListOrder(t *testing.T) {
	spec := example("tiny-ring.txt")
	s := subjectOf(t, spec)
	if len(s.servers) != 300 || s.stats.Generated != 30_000 || s.engine.Bits() != 15 {
		t.Fatalf("%d servers have %d points on %d bits", len(s.servers), s.stats.Generated, s.engine.Bits())
	}
	var fifths [5]float64
	for i, server := range s.stats.Servers {
		fifths[i/60] += server.Load / 60
	}
	for i := range 4 {
		if fifths[i+1] > 0.9*fifths[i] {
			t.Errorf("the mean loads of the list's fifths do not fall: %v", fifths)
		}
	}
	raises(t, spec, PastBest, "about 42 points", "1.48×", "0.65×", "Lower k to 42")
}

func TestLibmemcachedGives25Servers156Points(t *testing.T) {
	spec := example("libmemcached-25.txt")
	if points := subjectOf(t, spec).engine.Points(); !slices.Equal(points, slices.Repeat([]int64{156}, 25)) {
		t.Errorf("the points are %v", points)
	}
	raises(t, spec, Rounding, "156 points, not 160", "2.59%", "Add 1 server")
}

func TestOrdinaryExamples(t *testing.T) {
	raises(t, example("nginx-200.conf"), CommonFactor, "factor of 20", "21.4 MB")
	if a := assess(t, example("zones-and-disks.csv")); len(a.Findings) > 0 {
		t.Errorf("the spreadsheet raises %v", a.Findings)
	}
}
