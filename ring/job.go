package ring

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"ringscope/ring/internal/sweep"
)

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

// finish returns the reader's error, or else reports that the job is done.
func finish(job *sweep.Job, reader *sweep.Reader) error {
	if reader.Err() == nil {
		job.Meter.Finish()
	}
	return reader.Err()
}
