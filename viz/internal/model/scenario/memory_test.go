package scenario

import (
	"slices"
	"strings"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
)

func TestMemorySurvivesLinkAndFile(t *testing.T) {
	changed := Default()
	changed.Memory = Memory{
		Features: FeatureRule{Count: 8, Percent: 1, Seed: 1 << 63}, Before: ring.LayoutPacked, After: ring.LayoutCompact,
		CutPercent: 0, Processes: MaxProcesses, BudgetMillions: 7, Picked: 255, ShowAfter: true, Listed: true,
	}
	for _, s := range []Scenario{changed, Default().AtPostScale()} {
		if got, err := ParseLink(s.Link(DefaultBaseURL)); err != nil || got != s {
			t.Errorf("the link gave %+v, %v; want %+v", got, err, s)
		}
		if got, err := ParseFile(string(s.File())); err != nil || got != s {
			t.Errorf("the file gave %+v, %v; want %+v", got, err, s)
		}
	}
}

func TestBadMemoryKeysAreNamed(t *testing.T) {
	for key, value := range map[string]string{
		"memory-features": "9", "memory-feature-share": "0", "memory-cut": "100", "memory-before": "compact",
		"memory-after": "zip", "memory-processes": "0", "memory-budget": "0", "memory-ring": "256",
	} {
		if _, err := Parse(Settings{key: value}); err == nil || !strings.HasPrefix(err.Error(), key+" must be") {
			t.Errorf("%s=%s gave %v", key, value, err)
		}
	}
}

func TestThinnedUsesWhatEachSystemOffers(t *testing.T) {
	weighted := func(weights ...int) string {
		var servers []fleet.Server
		for i, weight := range weights {
			servers = append(servers, fleet.Server{Name: GeneratedName(i), Weight: weight})
		}
		return string(FleetOf(servers))
	}
	for _, c := range []struct {
		from, changes Settings
	}{
		{Settings{}, Settings{"k": "16"}},
		{Settings{"k": "4"}, Settings{"k": "1"}},
		{Settings{"system": "pingora-v1"}, Settings{"system": "pingora-v2", "k": "16"}},
		{Settings{"system": "envoy"}, Settings{"min-ring-size": "102", "max-ring-size": "838861"}},
		{Settings{"system": "nginx", "weight": "620"}, Settings{"weight": "62"}},
		{Settings{"system": "nginx", "fleet": weighted(20, 60, 40)}, Settings{"fleet": weighted(2, 6, 4)}},
		{Settings{"system": "nginx", "fleet": weighted(20, 21)}, Settings{}},
		{Settings{"system": "nginx", "heavy": "50"}, Settings{}},
		{Settings{"system": "ketama"}, Settings{}},
	} {
		from, err := DefaultRing().With(c.from)
		if err != nil {
			t.Fatal(err)
		}
		want, err := from.With(c.changes)
		if got := from.WithPointsCut(90); err != nil || got != want || got.Check() != nil {
			t.Errorf("%v became %+v, want %+v (%v)", c.from, got, want, err)
		}
		if got := from.WithPointsCut(0); got != from {
			t.Errorf("no cut made %v into %+v", c.from, got)
		}
	}
}

func TestOnlyKeepsNamesAndWeights(t *testing.T) {
	for _, weights := range []Weights{Equal, Tiers, Own} {
		whole := DefaultRing().WithWeights(weights)
		all := whole.Config().Servers
		part := whole.Only([]int{0, 24, 25, 99})
		if got := part.Config().Servers; part.N != 4 || !slices.Equal(got, []ring.Server{all[0], all[24], all[25], all[99]}) {
			t.Errorf("%s weights: got %+v", weights, got)
		}
	}
}
