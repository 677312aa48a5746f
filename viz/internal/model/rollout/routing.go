// Package rollout holds two rings side by side, routes each request to one of
// them, and simulates what a plan for moving from v1 to v2 costs the origin.
//
// Time is in whole seconds from the start of the simulation. Data centers
// ("sites") are numbered from 0 in code and from 1 in text.
package rollout

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// Version names one of the two rings, and indexes the pairs that describe both.
type Version int

// The old ring and the new.
const (
	V1 Version = iota
	V2
)

func (v Version) String() string { return [...]string{"v1", "v2"}[v] }

// Buckets is the number of rollout buckets: one for each percent of traffic.
const Buckets = 100

// bucketSeed makes the bucket hash independent of the rings' own xxHash64 of a key.
// Shared links rely on it.
const bucketSeed = 0x726f6c6c6f757421

// Bucket returns the key's rollout bucket, 0 to 99. It depends on the key
// alone, not on either ring, and does not allocate.
func Bucket(key string) int {
	var digest xxhash.Digest
	digest.ResetWithSeed(bucketSeed)
	_, _ = digest.WriteString(key) // never fails
	return int(digest.Sum64() % Buckets)
}

// Sites is a set of data centers: bit i stands for data center i.
type Sites uint32

const (
	// MaxSites is the most data centers there can be.
	MaxSites = 32
	// AllSites is every data center, however many there are.
	AllSites = ^Sites(0)
)

// FirstSites returns the set of data centers 0 to n-1.
func FirstSites(n int) Sites { return Sites(uint64(1)<<min(max(n, 0), MaxSites) - 1) }

// Has reports whether the set holds the data center.
func (s Sites) Has(site int) bool { return s>>uint(site)&1 == 1 }

// Toggle adds the data center to the set, or removes it if it is there.
func (s Sites) Toggle(site int) Sites { return s ^ 1<<uint(site) }

// Count returns how many of the first total data centers are in the set.
func (s Sites) Count(total int) int { return bits.OnesCount32(uint32(s & FirstSites(total))) }

// FirstMissing returns the first data center of the set that is not among the first total, if there is one.
func (s Sites) FirstMissing(total int) (site int, found bool) {
	missing := s &^ FirstSites(total)
	return bits.TrailingZeros32(uint32(missing)), s != AllSites && missing != 0
}

// Routing says which requests use v2. The zero value sends everything to v1.
type Routing struct {
	Sites Sites // where v2 is enabled
	Share int   // percent of buckets that those data centers send to v2
}

// ShareAt returns the percent of buckets that a data center sends to v2.
func (r Routing) ShareAt(site int) int {
	if r.Sites.Has(site) {
		return r.Share
	}
	return 0
}

// Choose returns the ring that a data center uses for a bucket.
func (r Routing) Choose(site, bucket int) Version {
	if bucket < r.ShareAt(site) {
		return V2
	}
	return V1
}

// Coverage returns the fraction of all buckets in total data centers that use
// v2. Multiplied by the fraction of keys that change server, it gives
// the fraction moved so far.
func (r Routing) Coverage(total int) float64 {
	return float64(r.Sites.Count(total)*r.Share) / float64(total*Buckets)
}
