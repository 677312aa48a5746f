package result

import (
	"context"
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
	// Owner is -1 where nginx gives up on the ring and takes turns.
	Owner int
	// Steps are the owner's point and those of the next servers, for failover.
	Steps []ring.Step
}

func init() { register(Lookup{}, &Route{}) }

func (j Lookup) run(ctx context.Context, w *Work) (any, error) {
	const failovers = 2
	r, err := w.Ring(ctx, j.Ring)
	if err != nil {
		return nil, err
	}
	route := &Route{Hash: r.Hash(j.Key)}
	if j.Ring.System != ring.Modulo {
		if route.Steps, err = r.Walk(ctx, route.Hash, 1+failovers, w.Options(0, 1)); err != nil {
			return nil, err
		}
	}
	// Asking for the owner as well would double the wait on a huge ring.
	if len(route.Steps) > 0 && route.Steps[0].Passed == 0 {
		route.Owner = route.Steps[0].Server
		return route, nil
	}
	owners, err := r.Owners(ctx, []uint64{route.Hash}, w.Options(1, 1))
	if err != nil {
		return nil, err
	}
	route.Owner = owners[0]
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

func init() { register(LookupSamples{}, &Samples{}) }

func (j LookupSamples) run(ctx context.Context, w *Work) (any, error) {
	r, err := w.Ring(ctx, j.Ring)
	if err != nil {
		return nil, err
	}
	samples := &Samples{Hashes: make([]uint64, j.Count)}
	for i := range samples.Hashes {
		samples.Hashes[i] = r.Hash(SampleKey(i))
	}
	samples.Owners, err = r.Owners(ctx, samples.Hashes, w.Options(0, 1))
	return samples, err
}
