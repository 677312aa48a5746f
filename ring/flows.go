package ring

import (
	"cmp"
	"maps"
	"slices"
)

const (
	maxFlows       = 1024
	maxMatrixCells = 5_000_000
	maxSparseFlows = 1 << 19
)

// flows adds up shares by pair of servers in bounded memory. It starts as a
// map, since most changes touch few pairs. Once that fills it becomes a matrix,
// or, if a matrix would be too large, forgets its smaller half.
type flows struct {
	rows, columns int
	sparse        map[uint64]float64
	forgot        bool
	matrix        []float64
	// A large matrix misses the cache on every addition, so additions wait
	// in a queue for their block of it, which then stays in cache.
	queues [][]cellShare
}

type cellShare struct {
	cell  uint32
	share float64
}

const (
	blockCells = 1 << 15
	queueLen   = 1 << 12
)

func (f *flows) drain(block int) {
	for _, c := range f.queues[block] {
		f.matrix[c.cell] += c.share
	}
	f.queues[block] = f.queues[block][:0]
}

func (f *flows) add(from, to int, share float64) {
	if f.matrix != nil {
		cell := uint32(from*f.columns + to)
		queue := &f.queues[cell/blockCells]
		if *queue = append(*queue, cellShare{cell, share}); len(*queue) == queueLen {
			f.drain(int(cell / blockCells))
		}
		return
	}
	if f.sparse == nil {
		f.sparse = map[uint64]float64{}
	}
	columns := uint64(f.columns)
	f.sparse[uint64(from)*columns+uint64(to)] += share
	if cells := uint64(f.rows) * columns; cells <= maxMatrixCells && uint64(len(f.sparse)) > cells/128 {
		f.matrix, f.queues = make([]float64, cells), make([][]cellShare, cells/blockCells+1)
		for cell, share := range f.sparse {
			f.matrix[cell] = share
		}
		f.sparse = nil
	} else if len(f.sparse) > maxSparseFlows {
		median := slices.Sorted(maps.Values(f.sparse))[maxSparseFlows/2]
		maps.DeleteFunc(f.sparse, func(_ uint64, share float64) bool { return share <= median })
		f.forgot = true
	}
}

func (f *flows) largest() []Flow {
	for block := range f.queues {
		f.drain(block)
	}
	var top []Flow
	var floor float64
	trim := func() {
		slices.SortFunc(top, func(a, b Flow) int { return cmp.Or(cmp.Compare(b.Share, a.Share), a.From-b.From, a.To-b.To) })
		if len(top) > maxFlows {
			top = top[:maxFlows]
			floor = top[maxFlows-1].Share
		}
	}
	offer := func(cell uint64, share float64) {
		top = append(top, Flow{From: int(cell / uint64(f.columns)), To: int(cell % uint64(f.columns)), Share: share})
		if len(top) == 4*maxFlows {
			trim()
		}
	}
	for cell, share := range f.matrix {
		if share > floor {
			offer(uint64(cell), share)
		}
	}
	for cell, share := range f.sparse {
		if share >= floor {
			offer(cell, share)
		}
	}
	trim()
	return top
}
