package review

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ringscope/ring"
)

// watchedHeirs is how many of the busiest servers could end up busiest after one loss.
const watchedHeirs = 64

// likeliestWorst returns the count groups whose loss looks worst if no other
// point moved, so that each run of a group's regions went to the next owner.
func (s *Subject) likeliestWorst(ctx context.Context, groups []group, count int, options ring.Options) ([]group, error) {
	numbers, watched := s.groupNumbers(groups), make([]bool, len(s.servers))
	for _, i := range s.busiestBy(func(i int) float64 { return s.stats.Servers[i].Load }, watchedHeirs) {
		watched[i] = true
	}
	type transfer struct{ group, heir int }
	gains, loads := map[transfer]float64{}, make([]float64, len(groups)+1)
	last, slot := uint64(math.MaxUint64)>>(64-s.engine.Bits()), math.Ldexp(1, -s.engine.Bits())
	previous, run := len(groups), 0.0
	visit := func(batch []ring.Region) bool {
		for _, region := range batch {
			if heir := region.Owner; numbers[heir] != previous {
				if watched[heir] {
					gains[transfer{previous, heir}] += run
					loads[previous] = max(loads[previous], s.stats.Servers[heir].Load+gains[transfer{previous, heir}]/s.fairShare(heir))
				}
				previous, run = numbers[heir], 0
			}
			run += (float64((region.Last-region.First)&last) + 1) * slot
		}
		return true
	}
	// Where keys do not meet the regions, shares alone decide.
	if s.info.HasPoints && !s.partialHash() {
		if err := s.engine.Regions(ctx, 0, last, options, visit); err != nil {
			return nil, err
		}
	}
	load := func(g group) float64 { return loads[numbers[g.servers[0]]] }
	return slices.SortedStableFunc(slices.Values(groups), func(a, b group) int {
		return cmp.Or(cmp.Compare(load(b), load(a)), cmp.Compare(s.shareOf(b), s.shareOf(a)))
	})[:count], nil
}
