package result

import (
	"strconv"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

// Lookup asks where a key goes.
type Lookup struct {
	Ring scenario.Ring
	Key  string
}

// A Route is a key's way to its server.
type Route struct {
	Hash uint64
	// Owner is -1 where the system leaves the key to round robin.
	Owner int
	// Failover lists where the key goes when its owner is down, and when that server is down too.
	Failover []int
	// Point is where the key meets its owner. It is nil without an owner, or without points.
	Point *ring.Step
}

// Run implements Job.
func (j Lookup) Run(w Work) (*Route, error) {
	r, err := w.ring(j.Ring)
	if err != nil {
		return nil, err
	}
	failovers := 2
	if !r.FailsOver() {
		failovers = 0
	}
	route := &Route{Hash: r.Hash(j.Key), Owner: -1}
	steps, err := r.Candidates(w, route.Hash, 1+failovers, w.options())
	if len(steps) == 0 {
		return route, err
	}
	route.Owner = steps[0].Server
	for _, step := range steps[1:] {
		route.Failover = append(route.Failover, step.Server)
	}
	if j.Ring.Info().HasPoints {
		route.Point = &steps[0]
	}
	return route, nil
}

// LookupSamples asks where some sample keys go.
type LookupSamples struct {
	Ring  scenario.Ring
	Count int
}

// Samples holds the hash and the owner of each SampleKey.
type Samples struct {
	Hashes []uint64
	Owners []int
}

// SampleKey returns the i-th sample key.
func SampleKey(i int) string { return "/item/" + strconv.Itoa(i) }

// Run implements Job.
func (j LookupSamples) Run(w Work) (*Samples, error) {
	r, err := w.ring(j.Ring)
	if err != nil {
		return nil, err
	}
	samples := &Samples{Hashes: make([]uint64, j.Count)}
	for i := range samples.Hashes {
		samples.Hashes[i] = r.Hash(SampleKey(i))
	}
	samples.Owners, err = r.Owners(w, samples.Hashes, w.options())
	return samples, err
}
