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
	"context"
	"fmt"
	"runtime"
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

// Options says how to carry out a sweep. The zero value is ready to use.
type Options struct {
	// Progress, if set, is called every few milliseconds of work, on the
	// calling goroutine, with a fraction that rises to 1.
	Progress func(done float64)
	// Workers is how many goroutines may share the work; 0 means GOMAXPROCS.
	Workers int
	// MemoryBytes is the budget for scratch memory; 0 means 224 MB. Less costs
	// more passes over the points. Results and a few MB of buffers come on top.
	MemoryBytes int
	// Bins asks Measure and Compare for figures on so many equal parts of the
	// hash space. It is 0 or a power of two, and is capped at the slot count.
	Bins int
	// Parts, if above 1, has Measure cover only part number Part, counting
	// from 0, of so many equal parts of the hash space. See [Ring.Merge].
	Part, Parts int
}

const (
	defaultMemory = 224_000_000
	minMemory     = 1 << 10

	// A ring is kept if it has at most maxStoredPoints points, and the memory
	// budget allows storedPointBytes for each while it is built.
	maxStoredPoints  = 3_000_000
	storedPointBytes = 32
)

func (o Options) memory() int { return max(cmp.Or(o.MemoryBytes, defaultMemory), minMemory) }

// begin checks the options and the context, and returns a meter for the call.
func (o Options) begin(ctx context.Context) (*sweep.Meter, error) {
	const maxBins = 1 << 16
	switch {
	case o.Workers < 0 || o.MemoryBytes < 0 || o.Parts < 0:
		return nil, fmt.Errorf("workers (%d), memory (%d) and parts (%d) cannot be negative", o.Workers, o.MemoryBytes, o.Parts)
	case o.Bins < 0 || o.Bins&(o.Bins-1) != 0 || o.Bins > maxBins:
		return nil, fmt.Errorf("bins is %d: it must be a power of two up to %s", o.Bins, commas(maxBins))
	case o.Part < 0 || o.Part >= max(o.Parts, 1):
		return nil, fmt.Errorf("there is no part %d of %d: parts count from 0", o.Part, o.Parts)
	}
	return sweep.NewMeter(ctx, o.Progress), ctx.Err()
}

// newJob prepares to sweep the ring, without regard to its stored points.
func (r *Ring) newJob(meter *sweep.Meter, o Options) (*sweep.Job, error) {
	if r.isModulo() {
		return nil, errNoPoints
	}
	if r.source.Total > MaxPoints {
		return nil, fmt.Errorf("%w: the ring has %s, and the limit is %s", ErrTooManyPoints, commas(r.source.Total), commas(MaxPoints))
	}
	return &sweep.Job{Source: &r.source, Meter: meter, Workers: cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), Memory: o.memory()}, nil
}

func (r *Ring) storable(o Options) bool {
	return r.source.Total <= int64(min(maxStoredPoints, o.memory()/storedPointBytes)) && o.Parts <= 1
}

// work estimates what it takes to read a fraction of the ring.
func (r *Ring) work(o Options, fraction float64) float64 {
	job, err := r.newJob(nil, o)
	switch {
	case err != nil:
		return 0
	case r.stored.Load() != nil:
		return job.ReadWork(fraction)
	case r.storable(o):
		return job.SortWork(1) + job.ReadWork(fraction)
	}
	return job.SortWork(fraction) + job.ReadWork(fraction)
}

// job prepares to read the ring, first storing it if it is small.
func (r *Ring) job(meter *sweep.Meter, o Options) (*sweep.Job, error) {
	job, err := r.newJob(meter, o)
	if err != nil {
		return nil, err
	}
	if r.stored.Load() == nil && r.storable(o) {
		job.Losers = sweep.MaxLosers
		all, err := job.Collect()
		if err != nil {
			return nil, err
		}
		r.stored.Store(all)
	}
	job.Stored = r.stored.Load()
	return job, nil
}

// start is begin and job, for a call that reads a fraction of one ring.
func (r *Ring) start(ctx context.Context, o Options, fraction float64) (*sweep.Job, error) {
	meter, err := o.begin(ctx)
	if err != nil {
		return nil, err
	}
	meter.Expect(r.work(o, fraction))
	return r.job(meter, o)
}

// checkHash refuses a hash that is not one of the ring's slots.
func (r *Ring) checkHash(hash uint64) error {
	if hash > r.source.Mask() {
		return fmt.Errorf("hash %#x does not fit the ring's %d bits", hash, r.source.Bits)
	}
	return nil
}
