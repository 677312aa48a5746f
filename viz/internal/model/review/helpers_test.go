package review

import (
	"math"
	"slices"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

func quiet(float64) {}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ringOf returns the ring of a link's keys, such as "n=5&k=2".
func ringOf(keys string) scenario.Ring { return must(scenario.ParseLink("#v=1&" + keys)).Ring }

func withServers(r scenario.Ring, servers ...fleet.Server) scenario.Ring {
	return must(r.With(scenario.Settings{"fleet": string(scenario.FleetOf(servers))}))
}

// weighted returns r with generated servers of these weights.
func weighted(r scenario.Ring, weights ...int) scenario.Ring {
	var servers []fleet.Server
	for i, weight := range weights {
		servers = append(servers, fleet.Server{Name: scenario.GeneratedName(i), Weight: weight})
	}
	return withServers(r, servers...)
}

// subjectOf measures a ring, unless it is so large that a test would wait for it.
func subjectOf(t testing.TB, spec scenario.Ring) *Subject {
	engine := must(ring.New(spec.Config()))
	var stats *ring.Stats
	if engine.Predict().Generated < 5e6 {
		stats = must(engine.Measure(t.Context(), ring.Options{}))
	}
	return NewSubject(spec, engine, stats)
}

func assess(t testing.TB, spec scenario.Ring) *Assessment {
	return must(subjectOf(t, spec).Assess(t.Context(), quiet))
}

func findingOf(a *Assessment, kind Kind) *Finding {
	if i := slices.IndexFunc(a.Findings, func(f Finding) bool { return f.Kind == kind }); i >= 0 {
		return &a.Findings[i]
	}
	return nil
}

func near(t *testing.T, what string, got, want, margin float64) {
	t.Helper()
	if !(math.Abs(got-want) <= margin) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, margin)
	}
}

// evidenceOf returns the evidence of two assessments, with the limits and the plan of a link's keys.
func evidenceOf(before, after *Assessment, keys string) Evidence {
	s := must(scenario.ParseLink("#v=1&" + keys))
	return Evidence{Before: before, After: after, Limits: s.Review.Limits, Migrate: s.Migrate}
}

func reasonsOf(v Verdict) (kinds []Kind) {
	for _, f := range v.Reasons() {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}
