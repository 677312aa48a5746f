package ring

import (
	"fmt"
	"math"

	"ringscope/ring/internal/place"
)

// Envoy's defaults. The maximum is also the most that it allows.
const (
	envoyMinRingSize = 1024
	envoyMaxRingSize = 8 << 20
)

var envoy = system{
	SystemInfo: SystemInfo{
		System:    Envoy,
		Title:     "Envoy ring hash (xxHash64)",
		Settings:  []string{"min-ring-size", "max-ring-size"},
		Bits:      64,
		Ties:      TiesFair,
		PointRule: "Envoy derives the points from its minimum and maximum ring size",
		TieRule:   "whichever an unstable sort leaves first, modelled as a fair draw",
	},
	keyHash:    hashXX,
	pointBytes: 24, // a uint64 and a shared_ptr
	arrange:    arrangeEnvoy,
}

func arrangeEnvoy(c Config) (arrangement, error) {
	switch {
	case c.MinRingSize < 1 || c.MaxRingSize < 1 || c.MaxRingSize > envoyMaxRingSize:
		return arrangement{}, fmt.Errorf("min-ring-size is %d and max-ring-size %d: both must be from 1 to %s",
			c.MinRingSize, c.MaxRingSize, commas(envoyMaxRingSize))
	case c.MinRingSize > c.MaxRingSize:
		return arrangement{}, fmt.Errorf("min-ring-size %d is above max-ring-size %d", c.MinRingSize, c.MaxRingSize)
	}
	_, weight := upTotals(c.Servers)
	part := func(s Server) float64 { return float64(s.Weight) / float64(weight) }
	lightest := 1.0
	for _, s := range c.Servers {
		if !s.Down {
			lightest = min(lightest, part(s))
		}
	}
	scale := min(math.Ceil(lightest*float64(c.MinRingSize))/lightest, float64(c.MaxRingSize))

	counts := make([]int64, len(c.Servers))
	var target float64
	var placed int64
	for i, s := range c.Servers {
		if !s.Down {
			target += float64(scale * part(s)) // the conversion prevents a fused multiply-add
			counts[i] = int64(math.Ceil(target)) - placed
			placed += counts[i]
		}
	}
	return arrangement{generator: place.XXHash(serverNames(c.Servers)), counts: counts}, nil
}
