package rollout

// request packs what routing needs: the key's index, whether the key moves,
// and its bucket. The hot loop then needs no lookup by key.
type request uint32

const (
	bucketBits = 7
	keyShift   = bucketBits + 1
)

func newRequest(index int, k Key) request {
	r := request(index<<keyShift | k.Bucket)
	if k.Moves() {
		r |= 1 << bucketBits
	}
	return r
}

// route returns the request's cache entry, and 1 if it uses v2 or else 0. It is
// Routing.Choose without a branch, since the branch would be unpredictable.
func (r request) route(share int) (entry, onV2 uint32) {
	onV2 = (uint32(r)&(1<<bucketBits-1) - uint32(share)) >> 31
	return uint32(r>>keyShift)<<1 | onV2&uint32(r>>bucketBits), onV2
}

// link is a node of a circular list, ordered by recency. An entry that is not
// cached has next == absent.
type link struct{ prev, next uint32 }

const absent = ^uint32(0)

// caches are one data center's LRU caches. Key i can be in two places only, so
// no map is needed: entry 2i is its copy on the v1 owner, and 2i+1 its copy on
// a different v2 owner.
type caches struct {
	links  []link   // the entries, then each cache's list head
	room   []int32  // by cache: entries that still fit
	headOf []uint32 // by entry: its cache's list head; shared between copies
}

func newCaches(keys []Key, p pools) *caches {
	entries := 2 * len(keys)
	c := &caches{
		links:  make([]link, entries+len(p.capacity)),
		room:   append([]int32(nil), p.capacity...),
		headOf: make([]uint32, entries),
	}
	for e := range c.headOf {
		v := Version(e % 2)
		c.headOf[e] = uint32(entries + p.cache(v, keys[e/2].Routes[v].Owner))
		c.links[e].next = absent
	}
	for head := entries; head < len(c.links); head++ {
		c.links[head] = link{uint32(head), uint32(head)}
	}
	return c
}

func (c *caches) copyFrom(other *caches) {
	c.links = append(c.links[:0], other.links...)
	c.room = append(c.room[:0], other.room...)
	c.headOf = other.headOf
}

func (c *caches) holds(r request, share int) bool {
	entry, _ := r.route(share)
	return c.links[entry].next != absent
}

// counts are the totals for a batch of requests.
type counts struct{ misses, onV2 int }

// serve routes the requests with share percent of buckets on v2.
func (c *caches) serve(requests []request, share int) (total counts) {
	links, room, headOf := c.links, c.room, c.headOf
	for _, r := range requests {
		entry, onV2 := r.route(share)
		total.onV2 += int(onV2)
		old, head := links[entry], headOf[entry]
		if old.next != absent {
			links[old.prev].next = old.next
			links[old.next].prev = old.prev
		}
		first := links[head].next
		links[entry] = link{head, first}
		links[first].prev = entry
		links[head].next = entry
		if old.next != absent {
			continue
		}
		total.misses++
		if cache := int(head) - len(headOf); room[cache] > 0 {
			room[cache]--
			continue
		}
		oldest := links[head].prev
		last := links[oldest].prev
		links[last].next = head
		links[head].prev = last
		links[oldest].next = absent
	}
	return total
}
