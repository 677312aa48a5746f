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

// A hand is the servers that one worker generates.
type hand struct {
	from, to int
	points   int64
}

// deal divides the servers among workers, in list order.
func (j *Job) deal(workers int) []hand {
	hands := make([]hand, workers)
	var server int
	var dealt int64
	for w := range hands {
		from, before := server, dealt
		for quota := j.Total * int64(w+1) / int64(workers); dealt < quota; server++ {
			dealt += j.Counts[server]
		}
		hands[w] = hand{from, server, dealt - before}
	}
	return hands
}

// scan generates every point and visits those on slots first to first+span.
func (j *Job) scan(workers int, first, span uint64, visit visitor) error {
	window := place.Window{First: first, Span: span, Mask: j.Mask()}
	if workers == 1 {
		return j.scanServers(0, hand{to: len(j.Counts)}, window, visit, j.Meter.Add)
	}
	var (
		running sync.WaitGroup
		work    atomic.Int64
	)
	for w, hand := range j.deal(workers) {
		running.Go(func() {
			// The only error is the context's, which await returns.
			_ = j.scanServers(w, hand, window, visit, func(n int) error {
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

func (j *Job) scanServers(worker int, h hand, window place.Window, visit visitor, count func(work int) error) error {
	var block place.Block
	cost, work := j.pointWork(), 0
	for server := h.from; server < h.to; server++ {
		for start, total := 0, int(j.Counts[server]); start < total; start += place.BlockLen {
			n := min(place.BlockLen, total-start)
			if offsets := j.Generator.Fill(&block, server, start, n, window); len(offsets) > 0 {
				visit(worker, server, offsets)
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

// maxCatch is the most points that are expected in a stretch worth catching.
const maxCatch = 1 << 20

// worthCatching reports whether to remember a stretch's points from its first
// scan rather than generate the ring again.
func (j *Job) worthCatching(points float64) bool {
	return points <= float64(min(maxCatch, j.Memory/64)) &&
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
	var block place.Block
	rest, window := c.offsets, place.Window{First: first, Span: span, Mask: ^uint64(0)}
	for _, run := range c.runs {
		visit(worker, int(run.server), block.Keep(rest[:run.len], window))
		rest = rest[run.len:]
	}
}
