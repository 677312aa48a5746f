package sweep

import (
	"sync"
	"sync/atomic"
	"time"

	"ringscope/ring/internal/place"
)

// pointsPerWorker is the least work that is worth a goroutine.
const pointsPerWorker = 1 << 16

// A visitor receives some of one server's points, as offsets from the start of
// the stretch being scanned. Each worker gets its servers in list order.
type visitor func(worker, server int, offsets []uint64)

// crew is how many workers the job keeps busy.
func (j *Job) crew() int { return int(min(int64(j.Workers), j.Total/pointsPerWorker+1)) }

// scan generates every point and visits those on slots first to first+span.
// The same number of workers always divide the servers in the same way.
func (j *Job) scan(workers int, first, span uint64, visit visitor) error {
	if workers == 1 {
		return j.scanServers(0, 0, len(j.Counts), first, span, visit, j.Meter.Add)
	}
	var (
		running sync.WaitGroup
		work    atomic.Int64
		from    int
		dealt   int64
	)
	for w := range workers {
		lo := from
		for quota := j.Total * int64(w+1) / int64(workers); dealt < quota; from++ {
			dealt += j.Counts[from]
		}
		hi := from
		running.Go(func() {
			// The only error is the context's, which await returns.
			_ = j.scanServers(w, lo, hi, first, span, visit, func(n int) error {
				work.Add(int64(n))
				return j.Meter.ctx.Err()
			})
		})
	}
	return j.Meter.await(&running, &work)
}

// await waits for workers, meanwhile reporting the work that they count.
func (m *Meter) await(running *sync.WaitGroup, work *atomic.Int64) error {
	finished := make(chan struct{})
	go func() {
		running.Wait()
		close(finished)
	}()
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-finished:
			m.done += work.Swap(0)
			return m.beat()
		case <-ticker.C:
			m.done += work.Swap(0)
			_ = m.beat() // the workers see a cancellation themselves
		}
	}
}

func (j *Job) scanServers(worker, from, to int, first, span uint64, visit visitor, count func(work int) error) error {
	var points, kept place.Block
	mask, cost, work := j.Mask(), j.pointWork(), 0
	for server := from; server < to; server++ {
		for start, total := 0, int(j.Counts[server]); start < total; start += place.BlockLen {
			n := min(place.BlockLen, total-start)
			j.Generator.Fill(&points, server, start, n)
			if found := keepWithin(&kept, points[:n], first, span, mask); found > 0 {
				visit(worker, server, kept[:found])
			}
			if work += n * cost; work >= reportEvery/4 {
				if err := count(work); err != nil {
					return err
				}
				work = 0
			}
		}
	}
	return count(work)
}

// keepWithin copies the offsets of the points that lie in a stretch. It always
// stores and only then decides, since a branch here could not be predicted.
//
//go:noinline
func keepWithin(kept *place.Block, points []uint64, first, span, mask uint64) int {
	if span == mask {
		all := kept[:len(points)]
		for i, p := range points {
			all[i] = (p - first) & mask
		}
		return len(points)
	}
	var n uint
	keep := func(offset uint64) {
		kept[n%place.BlockLen] = offset
		var inside uint
		if offset <= span {
			inside = 1
		}
		n += inside
	}
	for ; len(points) >= 4; points = points[4:] {
		a, b, c, d := points[0], points[1], points[2], points[3]
		keep((a - first) & mask)
		keep((b - first) & mask)
		keep((c - first) & mask)
		keep((d - first) & mask)
	}
	for _, p := range points {
		keep((p - first) & mask)
	}
	return int(n)
}

// maxCatch is the most points that are expected in a stretch worth catching.
const maxCatch = 1 << 20

// worthCatching reports whether to remember a stretch's points from its first
// scan rather than generate the ring again.
func (j *Job) worthCatching(points float64) bool {
	return points <= float64(min(maxCatch, j.Memory/(8*recordBytes))) &&
		(j.Generator.Costly() || 4*points < float64(j.Total))
}

// A catch remembers what one worker's scan found, unless it was too much.
type catch struct {
	room    int
	offsets []uint64
	runs    []catchRun
}

type catchRun struct{ server, len int32 }

func (c *catch) add(server int, offsets []uint64) {
	if c.room -= len(offsets); !c.overflowed() {
		c.offsets = append(c.offsets, offsets...)
		c.runs = append(c.runs, catchRun{int32(server), int32(len(offsets))})
	}
}

func (c *catch) overflowed() bool { return c.room < 0 }

// replay visits the caught offsets from first to first+span, as a scan would.
func (c *catch) replay(worker int, first, span uint64, visit visitor) {
	var kept place.Block
	rest := c.offsets
	for _, run := range c.runs {
		found := keepWithin(&kept, rest[:run.len], first, span, ^uint64(0))
		visit(worker, int(run.server), kept[:found])
		rest = rest[run.len:]
	}
}
