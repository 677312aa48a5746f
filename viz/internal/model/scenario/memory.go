package scenario

import (
	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
)

// The limits of the Memory view's numbers.
const (
	MaxCutPercent     = 99
	MaxProcesses      = 1_000_000
	MaxBudgetMillions = 2000
)

// LayoutNative is a point as the ring's own system has it before any packing.
const LayoutNative ring.Layout = "native"

// Memory holds the choices of the Memory view.
type Memory struct {
	Features FeatureRule
	// Before and After are how a point is stored.
	Before, After ring.Layout
	// CutPercent is how many of the points go.
	CutPercent int
	// Processes is how many processes in the fleet hold all the rings.
	Processes int
	// BudgetMillions is how many million points may be swept to measure the rings.
	BudgetMillions int

	// Picked is the ring in focus, with a bit for each feature that it needs.
	Picked int
	// ShowAfter gives the rings' figures after the change, and Listed gives them as a table.
	ShowAfter, Listed bool
}

// A FeatureRule deals features to the servers of a fleet that names none.
type FeatureRule struct {
	Count int
	// Percent is the chance that a server has any one of them.
	Percent int
	Seed    uint64
}

func defaultMemory() Memory {
	return Memory{
		Features: FeatureRule{Count: 3, Percent: 60}, Before: LayoutNative, After: ring.LayoutPacked,
		CutPercent: 90, Processes: 1000, BudgetMillions: 200,
	}
}

func (m *Memory) settings() []setting {
	return []setting{
		whole("memory-features", &m.Features.Count, 0, fleet.MaxFeatures),
		whole("memory-feature-share", &m.Features.Percent, 1, 100),
		unsigned("memory-feature-seed", &m.Features.Seed),
		choice("memory-before", &m.Before, LayoutNative, ring.LayoutPlain, ring.LayoutPacked),
		choice("memory-after", &m.After, LayoutNative, ring.LayoutPlain, ring.LayoutPacked, ring.LayoutCompact),
		whole("memory-cut", &m.CutPercent, 0, MaxCutPercent),
		whole("memory-processes", &m.Processes, 1, MaxProcesses),
		whole("memory-budget", &m.BudgetMillions, 1, MaxBudgetMillions),
		whole("memory-ring", &m.Picked, 0, 1<<fleet.MaxFeatures-1),
		toggle("memory-show-after", &m.ShowAfter),
		toggle("memory-list", &m.Listed),
	}
}

// AtPostScale returns s with inputs that reach the figures of Cloudflare's post:
// 6 GB in a process and 100 TB saved. The post gives the layouts and the cut;
// the servers, their features and the number of processes are our assumptions.
func (s Scenario) AtPostScale() Scenario {
	s.Ring = DefaultRing()
	s.Ring.System, s.Ring.N, s.Ring.Weight = ring.PingoraV1, 2048, 625
	m := &s.Memory
	m.Features, m.Processes = FeatureRule{Count: 5, Percent: 30, Seed: 10}, 18_000
	m.Before, m.After, m.CutPercent = LayoutNative, ring.LayoutPacked, 90
	return s
}

// IsAtPostScale reports whether s has the inputs of AtPostScale.
func (s Scenario) IsAtPostScale() bool { return s == s.AtPostScale() }
