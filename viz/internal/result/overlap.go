package result

import (
	"cmp"
	"slices"
	"sort"

	"ringscope/ring"
)

// An RingPair is a stretch of two rings, side by side. Its servers are places in
// Diff.Servers, so that a server has one number on both.
type RingPair struct {
	Sides [2]Side // by rollout.Version
	// Changes are the ranges whose owner differs, if both Sides have Regions and can be compared.
	Changes []Stretch
	// Moved stands in for Changes otherwise: the fraction that moves in equal parts of the ring.
	Moved []float32
	Keys  []MovingKey
}

// A Side is one ring of an RingPair. It has Regions or Lanes, or for hash mod N neither.
type Side struct {
	Bits    int
	Regions []ring.Region
	Lanes   *Lanes
}

// A MovingKey is a key to draw, with its position out of 2⁶⁴ and its owner on each ring.
type MovingKey struct {
	// Rank is that of a rollout.Item, or 0 for a mere hash value.
	Rank int
	// Serial tells keys apart, to spread them over data centers and over the picture.
	Serial   uint32
	Bucket   int
	Position [2]uint64
	Owner    [2]int
}

// findChanges fills in Changes, and leaves the regions in the order that ownersAt needs.
func (o *RingPair) findChanges(s Stretch) {
	offsets := []uint64{0}
	for v, side := range o.Sides {
		o.Sides[v].Regions = slices.SortedFunc(slices.Values(side.Regions), func(a, b ring.Region) int { return cmp.Compare(a.First, b.First) })
		for _, region := range side.Regions {
			if offset := region.First<<(64-side.Bits) - s.First; offset <= s.Last-s.First {
				offsets = append(offsets, offset)
			}
		}
	}
	slices.Sort(offsets)
	offsets = append(slices.Compact(offsets), s.Last-s.First+1)
	for i, offset := range offsets[:len(offsets)-1] {
		piece := Stretch{s.First + offset, s.First + offsets[i+1] - 1}
		if owners := o.ownersAt(piece.First); owners[0] == owners[1] {
			continue
		}
		if last := len(o.Changes) - 1; last >= 0 && o.Changes[last].Last+1 == piece.First {
			o.Changes[last].Last = piece.Last
		} else {
			o.Changes = append(o.Changes, piece)
		}
	}
}

func (o *RingPair) ownersAt(position uint64) (owners [2]int) {
	for v, side := range o.Sides {
		n := len(side.Regions)
		after := sort.Search(n, func(i int) bool { return side.Regions[i].First > position>>(64-side.Bits) })
		owners[v] = side.Regions[(after+n-1)%n].Owner // before the first start comes the region that wraps
	}
	return owners
}
