package result

import (
	"context"
	"errors"

	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

// Documents does the jobs whose code is too large for the page's first download.
type Documents interface {
	Open(job Open) (*Opened, error)
	FormatFleet(servers []fleet.Server) string
	Report(evidence *Evidence) (string, error)
}

// A documentJob is a Job that needs Documents.
type documentJob interface {
	Job
	needsDocuments()
}

var _ = []documentJob{Open{}, FleetText{}, Report{}}

// Open reads a file or pasted text: a scenario, a link or a fleet.
type Open struct{ Name, Content string }

// Opened is what a file held: a Scenario, or else Pools.
type Opened struct {
	Scenario *scenario.Scenario
	Pools    []FoundPool
}

// A FoundPool is a fleet.Pool in a form that can cross from a worker.
type FoundPool struct {
	Name    string
	Servers int
	Notes   []string
	// Settings are the ring flags that give the pool's ring; Problem says why there are none.
	Settings scenario.Settings
	Problem  string
}

// Title names the pool as a part of a file.
func (p FoundPool) Title(file string) string {
	if p.Name == "" {
		return file
	}
	return file + ", pool " + p.Name
}

// On returns the pool's ring, with what its file leaves open taken from base.
func (p FoundPool) On(base scenario.Ring) (scenario.Ring, error) {
	if p.Problem != "" {
		return base, errors.New(p.Problem)
	}
	r, err := base.WithFile(p.Settings)
	if err != nil {
		return base, err
	}
	return r, r.Check()
}

func (Open) needsDocuments() {}

func (j Open) run(_ context.Context, w *Work) (any, error) { return w.server.documents.Open(j) }

// FleetText writes a ring's servers as text to edit, which Open reads back.
type FleetText struct{ Ring scenario.Ring }

// Text is a result that is only text.
type Text struct{ Content string }

func (FleetText) needsDocuments() {}

func (j FleetText) run(_ context.Context, w *Work) (any, error) {
	return &Text{w.server.documents.FormatFleet(j.Ring.Roster().Servers())}, nil
}

func init() {
	register(Open{}, &Opened{})
	register(FleetText{}, &Text{})
}
