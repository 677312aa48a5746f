package result

import (
	"context"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"ringscope/ring"
	"ringscope/viz/internal/model/rollout"
)

// PairWindow asks for the RingPair of a stretch of two comparable rings, with a
// hash value in place of a key in every 2^KeyBits positions.
type PairWindow struct {
	Rings   Compare
	Stretch Stretch
	KeyBits int
}

func init() { register(PairWindow{}, &RingPair{}) }

func (j PairWindow) run(ctx context.Context, w *Work) (any, error) {
	v1, v2, err := j.Rings.rings(ctx, w)
	if err != nil {
		return nil, err
	}
	o := &RingPair{}
	for v, r := range []*ring.Ring{v1, v2} {
		shift := 64 - r.Bits()
		regions, err := collectRegions(ctx, r, j.Stretch.First>>shift, j.Stretch.Last>>shift, 0, w.Options(float64(v)/2, float64(v+1)/2))
		if err != nil {
			return nil, err
		}
		o.Sides[v] = Side{Bits: r.Bits(), Regions: regions}
	}
	o.Sides[rollout.V2].Regions = renumbered(o.Sides[rollout.V2].Regions, placesOf(v1, v2))
	o.findChanges(j.Stretch)

	// Each cell of a fixed grid has one hash value, so that they keep their places as the window moves.
	for i := range (j.Stretch.Last-j.Stretch.First)>>j.KeyBits + 1 {
		start := j.Stretch.First + i<<j.KeyBits
		name := strconv.FormatUint(start, 16)
		random := xxhash.Sum64String(name)
		at := start + random>>(64-j.KeyBits)
		o.Keys = append(o.Keys, MovingKey{Serial: uint32(random), Bucket: rollout.Bucket(name), Position: [2]uint64{at, at}, Owner: o.ownersAt(at)})
	}
	return o, nil
}
