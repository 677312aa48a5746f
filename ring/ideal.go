package ring

import (
	"fmt"

	"ringscope/ring/internal/place"
)

var ideal = system{
	SystemInfo: SystemInfo{
		System:    Ideal,
		Title:     "Ideal ring (xxHash64)",
		Settings:  []string{"k", "bits", "seed", "ties", "direction", "moves"},
		K:         160,
		Bits:      32,
		Ties:      TiesFirst,
		PointRule: "k points per unit of weight",
		TieRule:   "the first listed, or a fair draw",
		Stable:    true,
	},
	keyHash:    hashXX,
	pointBytes: 8,
	arrange:    arrangeIdeal,
}

func arrangeIdeal(c Config) (arrangement, error) {
	switch {
	case c.Bits < 4 || c.Bits > 64:
		return arrangement{}, fmt.Errorf("bits is %d: it must be from 4 to 64", c.Bits)
	case c.Ties != TiesFirst && c.Ties != TiesFair:
		return arrangement{}, fmt.Errorf("ties is %q: it must be %s or %s", c.Ties, TiesFirst, TiesFair)
	case c.Direction != Next && c.Direction != Previous:
		return arrangement{}, fmt.Errorf("direction is %q: it must be %s or %s", c.Direction, Next, Previous)
	}
	generator := &place.SplitMix{Starts: place.HashNames(serverNames(c.Servers), c.Seed), Bits: c.Bits}
	if len(c.Moves) > 0 {
		generator.Pins = map[int][]place.Pin{}
		index := indexByName(c.Servers)
		for _, m := range c.Moves {
			if server, ok := index[m.Server]; ok {
				generator.Pins[server] = append(generator.Pins[server], place.Pin{Index: m.Index, At: m.To})
			}
		}
	}
	counts, err := countsByWeight(c.Servers, c.K, false)
	return arrangement{generator: generator, counts: counts}, err
}
