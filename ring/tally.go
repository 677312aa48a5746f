package ring

import (
	"math"
	"math/bits"
	"sort"

	"ringscope/ring/internal/sweep"
)

// A tally adds up the regions of one stretch of a ring. Slots are counted a bin
// at a time, with at least two bins so that no count overflows at 64 bits.
type tally struct {
	stats       *Stats
	first, span uint64
	perSlot     float64 // the share of one slot

	binBits uint     // a bin has 2^binBits slots
	bin     int      // the open bin
	binEnd  uint64   // offset of its last slot in the stretch
	inBin   []uint64 // its slots so far by owner + 1, the unowned first
	wins    []uint32 // points kept, by server

	// A region of size+1 slots is counted under sizeClass[size>>sizeShift].
	sizeClass []uint8
	sizeShift uint
}

// binSlotsBits is how many significant bits Histogram.BinSlots has at most, so
// that a small table can stand in for a division.
const binSlotsBits = 6

func newTally(r *Ring, stats *Stats, first, span uint64) *tally {
	t := &tally{
		stats:   stats,
		first:   first,
		span:    span,
		perSlot: r.source.Fraction(0),
		binBits: uint(r.Bits() - bits.TrailingZeros(uint(max(len(stats.Bins), 2)))),
		inBin:   make([]uint64, len(stats.Servers)+1),
		wins:    make([]uint32, len(stats.Servers)),
	}
	width := uint64(stats.RegionSizes.BinSlots)
	t.sizeShift = uint(max(bits.Len64(width)-binSlotsBits, 0))
	for class := range stats.RegionSizes.Counts {
		for range width >> t.sizeShift {
			t.sizeClass = append(t.sizeClass, uint8(class))
		}
	}
	t.openBin(int(first >> t.binBits))
	return t
}

func (t *tally) openBin(bin int) {
	t.bin = bin
	t.binEnd = min(uint64(bin+1)<<t.binBits-1-t.first, t.span)
}

func (t *tally) closeBin() {
	servers := t.stats.Servers
	owned := t.inBin[1:][:len(servers)]
	if bins := t.stats.Bins; len(bins) > 0 {
		row, scale := t.bin, math.Ldexp(1, -int(t.binBits))
		if len(bins) == 1 {
			row, scale = 0, t.perSlot
		}
		if bins[row] == nil {
			bins[row] = make([]float32, len(servers))
		}
		addFractions(bins[row], owned, scale)
	}
	for i, slots := range owned {
		servers[i].Slots = addSlots(servers[i].Slots, slots)
	}
	t.stats.UnownedShare += float64(t.inBin[0]) * t.perSlot
	clear(t.inBin)
	t.openBin(t.bin + 1)
}

func addFractions(row []float32, slots []uint64, scale float64) {
	for i, n := range slots[:len(row)] {
		row[i] += float32(float64(n) * scale)
	}
}

func (t *tally) read(regions *sweep.Reader) error {
	for regions.Next() {
		t.addSlots(regions.Start, regions.Ends, regions.Owners)
		t.addRegions(regions)
	}
	t.closeBin()
	for i, n := range t.wins {
		t.stats.Servers[i].Lost -= int64(n)
	}
	return regions.Err()
}

func (t *tally) addSlots(start uint64, ends []uint64, owners []int32) {
	for {
		n := sort.Search(len(ends), func(i int) bool { return ends[i] > t.binEnd })
		start = addByOwner(t.inBin, start, ends[:n], owners)
		if ends, owners = ends[n:], owners[n:]; len(ends) == 0 {
			return
		}
		t.inBin[owners[0]+1] += t.binEnd + 1 - start
		start = t.binEnd + 1
		t.closeBin()
	}
}

//go:noinline
func addByOwner(slots []uint64, start uint64, ends []uint64, owners []int32) uint64 {
	owners = owners[:len(ends)]
	for i, end := range ends {
		slots[owners[i]+1] += end + 1 - start
		start = end + 1
	}
	return start
}

// addRegions counts whole regions. Each belongs to the stretch in which it ends.
func (t *tally) addRegions(regions *sweep.Reader) {
	ends := regions.Ends
	if regions.After > 0 {
		ends = ends[:len(ends)-1]
	}
	first := regions.Start - regions.Before
	points := regions.Points[:len(ends)]
	t.count(first, ends, points)
	if len(regions.Ties) == 0 {
		return
	}
	for i := range points {
		if tie := points[i].Tie; tie != 0 && regions.Ties[tie-1].Contested {
			start := first
			if i > 0 {
				start = ends[i-1] + 1
			}
			t.stats.ContestedShare += (float64(ends[i]-start) + 1) * t.perSlot
		}
	}
}

//go:noinline
func (t *tally) count(start uint64, ends []uint64, points []sweep.Point) {
	counts, classes, shift, wins := t.stats.RegionSizes.Counts, t.sizeClass, t.sizeShift&63, t.wins
	points = points[:len(ends)]
	for i, end := range ends {
		class, server := classes[min((end-start)>>shift, uint64(len(classes)-1))], points[i].Server
		counts[class]++
		wins[server]++
		start = end + 1
	}
}
