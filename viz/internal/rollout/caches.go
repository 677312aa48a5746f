package rollout

// maxNodes is a power of two above two entries for each of MaxKeys and a list
// head for each cache. Indices are masked to it, which spares the hot loop its
// bounds checks: in WebAssembly they are a large part of its time.
const (
	nodeBits = 19
	maxNodes = 1 << nodeBits
	nodeMask = maxNodes - 1
)

// request packs what routing needs, so that the hot loop reads no table but the
// caches'. From the lowest bits up: the bucket, whether the key moves, the key's
// index, and the list heads of its caches on v1 and on v2.
type request uint64

const (
	bucketBits = 7
	keyShift   = bucketBits + 1
	headShift  = keyShift + nodeBits - 1
)

// newRequests returns the request for each key.
func newRequests(keys []Key, p pools) []request {
	requests := make([]request, len(keys))
	for i := range keys {
		k := &keys[i]
		r := request(i<<keyShift | k.Bucket)
		if k.Moves() {
			r |= 1 << bucketBits
		}
		for v, route := range k.Routes {
			r |= request(2*len(keys)+p.cache(Version(v), route.Owner)) << (headShift + v*nodeBits)
		}
		requests[i] = r
	}
	return requests
}

// route returns the request's cache entry, its cache's list head, and 1 if it uses
// v2 or else 0. It is Dials.Choose without a branch, which could not be predicted.
func (r request) route(share int) (entry, head, onV2 uint64) {
	onV2 = (uint64(r)&(1<<bucketBits-1) - uint64(share)) >> 63
	entry = uint64(r>>bucketBits) & (nodeMask - 1 | onV2)
	return entry & nodeMask, uint64(r) >> ((headShift + onV2*nodeBits) & 63) & nodeMask, onV2
}

// link is a node of a circular list, ordered by recency. An entry that is not
// cached has next == absent.
type link struct{ prev, next uint32 }

const absent = ^uint32(0)

// caches are one data center's LRU caches. Key i can be in two places only, so
// no map is needed: entry 2i is its copy on the v1 owner, and 2i+1 its copy on
// a different v2 owner.
type caches struct {
	links   *[maxNodes]link // the entries, then each cache's list head
	entries int
	room    []int32 // by cache: entries that still fit
}

func newCaches(keys int, p pools) *caches {
	c := &caches{links: new([maxNodes]link), entries: 2 * keys, room: append([]int32(nil), p.capacity...)}
	for e := range c.entries {
		c.links[e].next = absent
	}
	for head := c.entries; head < c.entries+len(c.room); head++ {
		c.links[head] = link{uint32(head), uint32(head)}
	}
	return c
}

func (c *caches) copyFrom(other *caches) {
	if c.links == nil {
		c.links = new([maxNodes]link)
	}
	copy(c.links[:], other.links[:other.entries+len(other.room)])
	c.entries, c.room = other.entries, append(c.room[:0], other.room...)
}

func (c *caches) holds(r request, share int) bool {
	entry, _, _ := r.route(share)
	return c.links[entry].next != absent
}

// tally counts what became of some requests.
type tally struct{ misses, onV2 int }

// serve routes the requests with share percent of buckets on v2.
func (c *caches) serve(requests []request, share int) (t tally) {
	links := c.links
	_ = links[0] // one nil check, not one a request
	for _, r := range requests {
		entry, head, onV2 := r.route(share)
		t.onV2 += int(onV2)
		prev, next := uint64(links[entry].prev), uint64(links[entry].next)
		if next != uint64(absent) {
			links[prev&nodeMask].next = uint32(next)
			links[next&nodeMask].prev = uint32(prev)
		}
		first := uint64(links[head].next)
		links[entry] = link{uint32(head), uint32(first)}
		links[first&nodeMask].prev = uint32(entry)
		links[head].next = uint32(entry)
		if next != uint64(absent) {
			continue
		}
		t.misses++
		if room := &c.room[int(head)-c.entries]; *room > 0 {
			*room--
			continue
		}
		oldest := uint64(links[head].prev) & nodeMask
		last := links[oldest].prev
		links[uint64(last)&nodeMask].next = uint32(head)
		links[head].prev = last
		links[oldest].next = absent
	}
	return t
}
