package cli

import (
	"bufio"
	"cmp"
	"io"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/result"
)

type lookupCommand struct {
	From sourceFlags `embed:""`
}

const (
	// A batch costs a pass over all the points of a huge ring, so batches are large.
	batchKeys  = 1 << 20
	batchBytes = 64 << 20
	// storedPoints is the size up to which a ring answers each key as it comes.
	storedPoints = 4 << 20
	// noServer is printed where nginx would fall back to round robin.
	noServer = "-"
)

// A resolver prints keys with their servers, a batch at a time.
type resolver struct {
	t       terminal
	ring    *ring.Ring
	servers []ring.Server
	out     *bufio.Writer
	keys    []string
	hashes  []uint64
	bytes   int
}

func (c *lookupCommand) Run(t terminal) error {
	in, err := c.From.read(t)
	if err != nil {
		return err
	}
	r, err := in.Ring.Build()
	if err != nil {
		return err
	}
	t.warn(r.Warnings())
	v := &resolver{t: t, ring: r, servers: r.Config().Servers, out: bufio.NewWriter(t.out)}
	keys := t.in
	switch points := r.TotalPoints(); {
	case points > ring.MaxPoints:
		return result.TooLarge(points)
	case points <= storedPoints:
		keys = flushFirst{keys, v.flush}
	}
	// The keys before a bad line are still answered.
	err = fleet.ScanKeys(keys, v.add)
	return cmp.Or(err, v.flush())
}

// flushFirst answers the keys read so far before it waits for more, so that
// someone typing, or a program in dialogue, gets each answer at once.
type flushFirst struct {
	in    io.Reader
	flush func() error
}

func (f flushFirst) Read(p []byte) (int, error) {
	if err := f.flush(); err != nil {
		return 0, err
	}
	return f.in.Read(p)
}

func (v *resolver) add(key string) error {
	v.keys, v.hashes, v.bytes = append(v.keys, key), append(v.hashes, v.ring.Hash(key)), v.bytes+len(key)
	if len(v.keys) < batchKeys && v.bytes < batchBytes {
		return nil
	}
	return v.flush()
}

func (v *resolver) flush() error {
	if len(v.keys) == 0 {
		return nil
	}
	report, finish := v.t.progress()
	owners, err := v.ring.Owners(v.t.ctx, v.hashes, ring.Options{Progress: report})
	if finish(); err != nil {
		return err
	}
	for i, owner := range owners {
		name := noServer
		if owner >= 0 {
			name = v.servers[owner].Name
		}
		_, _ = v.out.WriteString(v.keys[i] + "\t" + name + "\n") // Flush reports the error
	}
	v.keys, v.hashes, v.bytes = v.keys[:0], v.hashes[:0], 0
	return v.out.Flush()
}
