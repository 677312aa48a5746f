package review

import (
	"context"
	"math"
	"slices"
)

const (
	// listedKeys and listedServers are how many of each a Traffic names.
	listedKeys    = 5
	listedServers = 12
	// keysPerReport is how many keys are handled between calls of Progress.
	keysPerReport = 4096
)

// Traffic is the load that real keys put on a ring. A server's load is its ring
// load, which evenly spread keys would give it, plus what these keys add or take away.
type Traffic struct {
	Keys     int
	Requests float64
	// CV is the imbalance in all, RingCV that of the ring alone, and KeysCV
	// that of what the keys add. PredictedKeysCV is KeysCV on average over all
	// hashes of keys as popular as these.
	CV, RingCV, KeysCV, PredictedKeysCV float64
	// Unowned is the part of the requests that nginx leaves to round robin.
	Unowned float64
	Busiest []ServerTraffic
	Hottest []HotKey
}

// ServerTraffic is one server's load under real traffic, and from the ring alone.
type ServerTraffic struct {
	Server         int
	Load, RingLoad float64
}

// A HotKey is a key with its share of all requests.
type HotKey struct {
	Key    string
	Share  float64
	Server int // -1 under round robin
}

// Replay sends every key to its server.
func (s *Subject) Replay(ctx context.Context, keys *Keys, progress Progress) (*Traffic, error) {
	hashes := make([]uint64, len(keys.counts))
	for i := range hashes {
		if hashes[i] = s.engine.Hash(keys.at(i)); i%keysPerReport == 0 {
			if progress(0.3 * float64(i) / float64(len(hashes))); ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	owners, err := s.engine.Owners(ctx, hashes, progress.part(0.3, 1))
	if err != nil {
		return nil, err
	}
	t := &Traffic{Keys: len(keys.counts), Requests: keys.requests}
	loads := make([]float64, len(s.servers))
	concentration := 0.0 // the chance that two requests are for the same key
	for i, owner := range owners {
		share := keys.counts[i] / keys.requests
		concentration += share * share
		t.noteKey(HotKey{keys.at(i), share, owner})
		if owner < 0 {
			t.Unowned += share
		} else {
			loads[owner] += share / s.fairShare(owner)
		}
	}
	onRing := s.stats.Servers
	t.RingCV = s.stats.CV
	t.CV = s.rootMeanSquare(func(i int) float64 { return loads[i] - 1 })
	t.KeysCV = s.rootMeanSquare(func(i int) float64 { return loads[i] - onRing[i].Load })
	t.PredictedKeysCV = s.rootMeanSquare(func(i int) float64 {
		return math.Sqrt(concentration*onRing[i].Share*(1-onRing[i].Share)) / s.fairShare(i)
	})
	for _, i := range s.busiestBy(func(i int) float64 { return loads[i] }, listedServers) {
		t.Busiest = append(t.Busiest, ServerTraffic{i, loads[i], onRing[i].Load})
	}
	return t, nil
}

// noteKey keeps a key if it is among the hottest so far.
func (t *Traffic) noteKey(key HotKey) {
	place := len(t.Hottest)
	for place > 0 && t.Hottest[place-1].Share < key.Share {
		place--
	}
	if place < listedKeys {
		t.Hottest = slices.Insert(t.Hottest[:min(len(t.Hottest), listedKeys-1)], place, key)
	}
}
