package ring

import (
	"context"
	"slices"

	"ringscope/ring/internal/sweep"
)

// A Step is one server that a key meets on its walk.
type Step struct {
	Server int
	Point  uint64 // where the key first meets it
	Passed int    // all the points passed over since the start of the walk
}

// Walk follows a hash round the ring, as a client does to fail over, and
// returns the first n distinct servers that are up. It returns fewer if fewer
// hold a point: a point lost to a collision is not on the ring. Unlike nginx it
// never gives up. Under Modulo it goes on down the list.
func (r *Ring) Walk(ctx context.Context, hash uint64, n int, o Options) ([]Step, error) {
	if err := r.checkHash(hash); err != nil {
		return nil, err
	}
	n = min(max(n, 0), len(r.up))
	if r.isModulo() {
		return r.moduloWalk(hash, n), ctx.Err()
	}
	job, err := r.start(ctx, o, 0)
	if err != nil {
		return nil, err
	}
	for points := float64(16 * (n + 4)); ; points *= 64 {
		span := job.SpanOf(points)
		steps, err := walkWithin(job, hash, span)
		if err != nil {
			return nil, err
		}
		if len(steps) >= n || span == job.Mask() {
			job.Meter.Finish()
			return steps[:min(n, len(steps))], nil
		}
	}
}

// walkWithin returns the steps that lie within span slots of a hash.
func walkWithin(job *sweep.Job, hash, span uint64) ([]Step, error) {
	first := hash
	if job.Backward {
		first = (hash - span) & job.Mask()
	}
	reader := job.Read(first, span)
	defer reader.Close()

	var steps []Step
	stepOf := make([]int32, len(job.Counts)) // 1 + index in steps
	seen := 0
	for reader.Next() {
		for i, p := range reader.Points[:len(reader.Ends)] {
			// The outermost regions may have their points outside the window.
			if job.Backward && i == 0 && reader.Before > 0 || !job.Backward && i == len(reader.Ends)-1 && reader.After > 0 {
				continue
			}
			step := Step{Server: int(p.Server), Point: p.Pos, Passed: seen}
			seen++
			if at := stepOf[p.Server]; at == 0 && !job.Down[p.Server] {
				steps = append(steps, step)
				stepOf[p.Server] = int32(len(steps))
			} else if at > 0 && job.Backward {
				steps[at-1] = step
			}
		}
	}
	if job.Backward {
		for i := range steps {
			steps[i].Passed = seen - 1 - steps[i].Passed
		}
		slices.SortFunc(steps, func(a, b Step) int { return a.Passed - b.Passed })
	}
	return steps, reader.Err()
}
