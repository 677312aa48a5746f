package review

import (
	"context"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ringscope/viz/internal/model/traffic"
)

// Keys are the distinct keys of a traffic file, with how often each was asked for.
type Keys struct {
	// text holds the keys end to end, the i-th from bounds[i] to bounds[i+1].
	text     strings.Builder
	bounds   []int
	counts   []float64
	requests float64
}

func (k *Keys) at(i int) string { return k.text.String()[k.bounds[i]:k.bounds[i+1]] }

// ReadKeys reads a traffic file, of about size bytes if that is known.
func ReadKeys(ctx context.Context, r io.Reader, size int64, progress Progress) (*Keys, error) {
	// Keys are told apart by a 64-bit hash, since a map of strings is much
	// slower. Among ten million, two are mistaken for one in 1 file of 370,000.
	const usualLineBytes, mostExpected = 24, 1 << 21
	expected := min(size/usualLineBytes, mostExpected)
	keys, places := &Keys{bounds: make([]int, 1, expected+1), counts: make([]float64, 0, expected)}, make(map[uint64]int, expected)
	keys.text.Grow(int(expected) * usualLineBytes)
	lines, read := 0, 0
	_, err := traffic.Read(r, func(key string, count float64) error {
		hash := xxhash.Sum64String(key)
		place, seen := places[hash]
		if !seen {
			place, places[hash] = len(keys.counts), len(keys.counts)
			keys.text.WriteString(key)
			keys.bounds, keys.counts = append(keys.bounds, keys.text.Len()), append(keys.counts, 0)
		}
		keys.counts[place] += count
		keys.requests += count
		if lines, read = lines+1, read+len(key)+1; lines%keysPerReport != 0 {
			return nil
		}
		progress(min(float64(read)/float64(max(size, 1)), 1))
		return ctx.Err()
	})
	switch {
	case err != nil:
		return nil, err
	case keys.requests == 0:
		return nil, errors.New("every count is zero")
	case math.IsInf(keys.requests, 0):
		return nil, errors.New("the counts are too large to add up")
	}
	return keys, nil
}
