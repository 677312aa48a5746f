// Package ring builds consistent-hash rings as real load balancers and cache
// clients do, and measures them exactly.
//
// Servers put points on a number line of 2^bits slots that wraps round. A key
// hashes to a slot and goes to the server of the next point. The slots that
// lead to one point are its region; a server's share is the fraction of all
// slots that it owns, and its load is that share divided by its share of the
// weight, so that 1 is fair.
//
// [New] places no points. Each question sweeps the ring in bounded memory,
// except that a ring of up to three million points keeps them after first use.
// Servers are identified by their index in [Config.Servers].
package ring

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"ringscope/ring/internal/place"
	"ringscope/ring/internal/sweep"
)

// A Ring is a fleet placed by one System. It is safe for concurrent use.
type Ring struct {
	config   Config
	system   *system
	source   sweep.Source
	keyHash  *keyHash
	tieOrder []int
	up       []int // the servers that are up
	upWeight float64

	// Filled on first use, for a small ring.
	stored    atomic.Pointer[sweep.Batch]
	indexOnce sync.Once
	index     map[placedPoint]uint16
}

// New checks a Config and returns its ring. It succeeds past MaxPoints, so
// that [Ring.Predict] can speak of rings too large to measure.
func New(c Config) (*Ring, error) {
	c = c.clone()
	s, err := c.resolve()
	if err != nil {
		return nil, err
	}
	a, err := s.arrange(c)
	if err != nil {
		return nil, err
	}
	r := &Ring{config: c, system: s, keyHash: keyHashes[cmp.Or(c.KeyHash, s.keyHash)]}
	r.source = sweep.Source{
		Generator: a.generator,
		Counts:    a.counts,
		Bits:      cmp.Or(c.Bits, s.Bits),
		Backward:  c.Direction == Previous,
		Tries:     s.tries,
		Down:      make([]bool, len(c.Servers)),
	}
	for i, server := range c.Servers {
		r.source.Total += a.counts[i]
		r.source.Down[i] = server.Down
		if !server.Down {
			r.up = append(r.up, i)
			r.upWeight += float64(server.Weight)
		}
	}
	if cmp.Or(c.Ties, s.Ties) == TiesFair {
		r.source.Salts = place.HashNames(serverNames(c.Servers), c.Seed)
	} else {
		r.rankServers(a.tieOrder)
	}
	return r, nil
}

func (r *Ring) rankServers(compare func(a, b int) int) {
	r.tieOrder = indices(len(r.config.Servers))
	if compare != nil {
		slices.SortFunc(r.tieOrder, func(a, b int) int { return cmp.Or(compare(a, b), a-b) })
	}
	r.source.Ranks = make([]uint16, len(r.tieOrder))
	for rank, server := range r.tieOrder {
		r.source.Ranks[server] = uint16(rank)
	}
}

// indices returns 0 to n−1.
func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Config returns the ring's Config, with defaults filled in for the settings
// that its system accepts.
func (r *Ring) Config() Config { return r.config.clone() }

// Bits returns the width of the ring's hash.
func (r *Ring) Bits() int { return r.source.Bits }

// Points returns how many points each server places, collisions included.
func (r *Ring) Points() []int64 { return slices.Clone(r.source.Counts) }

// Hash returns the slot of a key, which is below 2^Bits.
func (r *Ring) Hash(key string) uint64 {
	return r.keyHash.sum(taggedPart(key, r.config.HashTag)) >> (r.keyHash.bits - r.source.Bits)
}

// TieOrder returns all the servers in the order in which they win ties, or nil
// if ties are fair.
func (r *Ring) TieOrder() []int { return slices.Clone(r.tieOrder) }

// fairShare is the share that gives a server a load of 1.
func (r *Ring) fairShare(server int) float64 {
	return float64(r.config.Servers[server].Weight) / r.upWeight
}

func (r *Ring) isModulo() bool { return r.system.System == Modulo }

// checkHash refuses a hash that is not one of the ring's slots.
func (r *Ring) checkHash(hash uint64) error {
	if hash > r.source.Mask() {
		return fmt.Errorf("hash %#x does not fit the ring's %d bits", hash, r.source.Bits)
	}
	return nil
}
