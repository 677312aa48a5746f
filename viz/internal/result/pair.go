package result

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"ringscope/ring"
	"ringscope/viz/internal/model/rollout"
)

// A RingPair is a stretch of two rings, side by side. Its servers are places in
// Diff.Servers, so that a server has one number on both.
type RingPair struct {
	Sides [2]Side // by rollout.Version
	// Changes are the ranges whose owner differs, if both Sides have Regions and can be compared.
	Changes []Stretch
	// Handovers are the Changes, split wherever either owner does.
	Handovers []Handover
	// Points are those of both rings in order, if both Sides have Regions.
	Points []PairPoint
	// Moved stands in for Changes otherwise: the fraction that moves in equal parts of the ring.
	Moved []float32
	Keys  []MovingKey
}

// A Side is one ring of a RingPair. It has Regions or Lanes, or neither if its system has no points.
type Side struct {
	Bits    int
	Regions []ring.Region
	Lanes   *Lanes
}

// A Handover is a range whose keys all go from one server to one other.
type Handover struct {
	Stretch
	Owner [2]int
}

// A Membership says whether a point or a server takes keys on both rings, or on only one.
type Membership uint8

// The memberships.
const (
	Kept Membership = iota
	Added
	Dropped
)

// A PairPoint is a point that takes keys on either ring, at a position out of 2⁶⁴.
type PairPoint struct {
	Position   uint64
	Server     int
	Membership Membership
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

// Moves reports whether the key changes server.
func (k *MovingKey) Moves() bool { return k.Owner[rollout.V1] != k.Owner[rollout.V2] }

// findPoints fills in Points. A point that a wider hash only makes more precise is the same point.
func (p *RingPair) findPoints() {
	if p.Sides[rollout.V1].Regions == nil || p.Sides[rollout.V2].Regions == nil {
		return
	}
	type identity struct {
		slot   uint64
		server int
	}
	bits, onV1 := min(p.Sides[rollout.V1].Bits, p.Sides[rollout.V2].Bits), map[identity]int{}
	for v, side := range p.Sides {
		for _, region := range side.Regions {
			if region.Owner != region.Server {
				continue // a down server's point, which lookups skip
			}
			shift := 64 - side.Bits
			point := PairPoint{region.Point<<shift + 1<<shift>>1, region.Server, Added}
			id := identity{point.Position >> (64 - bits), point.Server}
			if rollout.Version(v) == rollout.V1 {
				point.Membership, onV1[id] = Dropped, len(p.Points)
			} else if i, found := onV1[id]; found {
				p.Points[i].Membership = Kept
				delete(onV1, id)
				continue
			}
			p.Points = append(p.Points, point)
		}
	}
	slices.SortStableFunc(p.Points, func(a, b PairPoint) int { return cmp.Compare(a.Position, b.Position) })
}

// findChanges fills in Changes and Handovers, and leaves the regions in the order that ownersAt needs.
func (p *RingPair) findChanges(s Stretch) {
	offsets := []uint64{0}
	for v, side := range p.Sides {
		p.Sides[v].Regions = slices.SortedFunc(slices.Values(side.Regions), func(a, b ring.Region) int { return cmp.Compare(a.First, b.First) })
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
		owners := p.ownersAt(piece.First)
		if owners[0] == owners[1] {
			continue
		}
		if last := len(p.Handovers) - 1; last >= 0 && p.Handovers[last].Last+1 == piece.First && p.Handovers[last].Owner == owners {
			p.Handovers[last].Last = piece.Last
		} else {
			p.Handovers = append(p.Handovers, Handover{piece, owners})
		}
		if last := len(p.Changes) - 1; last >= 0 && p.Changes[last].Last+1 == piece.First {
			p.Changes[last].Last = piece.Last
		} else {
			p.Changes = append(p.Changes, piece)
		}
	}
}

func (p *RingPair) ownersAt(position uint64) (owners [2]int) {
	for v, side := range p.Sides {
		n := len(side.Regions)
		after := sort.Search(n, func(i int) bool { return side.Regions[i].First > position>>(64-side.Bits) })
		owners[v] = side.Regions[(after+n-1)%n].Owner // before the first start comes the region that wraps
	}
	return owners
}

// PairWindow asks for the RingPair of a stretch of two comparable rings, with a
// hash value in place of a key in every 2^KeyBits positions.
type PairWindow struct {
	Rings   Compare
	Stretch Stretch
	KeyBits int
}

// Run implements Job.
func (j PairWindow) Run(w Work) (*RingPair, error) {
	v1, v2, err := j.Rings.rings(w)
	if err != nil {
		return nil, err
	}
	p := &RingPair{}
	for v, r := range []*ring.Ring{v1, v2} {
		regions, err := w.Part(float64(v)/2, float64(v+1)/2).regions(r, j.Stretch, 0)
		if err != nil {
			return nil, err
		}
		p.Sides[v] = Side{Bits: r.Bits(), Regions: regions}
	}
	p.Sides[rollout.V2].Regions = renumbered(p.Sides[rollout.V2].Regions, ring.MatchServers(v1, v2))
	p.findChanges(j.Stretch)
	p.findPoints()
	// A point beyond the stretch may be missing from one side only because its region does not reach in.
	p.Points = slices.DeleteFunc(p.Points, func(point PairPoint) bool { return !j.Stretch.Covers(Stretch{point.Position, point.Position}) })

	// Each cell of a fixed grid has one hash value, so that they keep their places as the window moves.
	for i := range (j.Stretch.Last-j.Stretch.First)>>j.KeyBits + 1 {
		start := j.Stretch.First + i<<j.KeyBits
		name := strconv.FormatUint(start, 16)
		random := xxhash.Sum64String(name)
		at := start + random>>(64-j.KeyBits)
		p.Keys = append(p.Keys, MovingKey{Serial: uint32(random), Bucket: rollout.Bucket(name), Position: [2]uint64{at, at}, Owner: p.ownersAt(at)})
	}
	return p, nil
}
