package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
)

// The limits of a Ring's numbers.
const (
	MaxK      = 1_000_000
	MaxWeight = 1_000_000_000
	MinBits   = 4
	MaxBits   = 64
)

// Weights says where the servers' weights come from.
type Weights string

// The sources of weights.
const (
	Equal Weights = "equal" // Ring.Weight for all
	Tiers Weights = "tiers" // Ring.HeavyWeight for the first few, Ring.Weight for the rest
	Own   Weights = "own"   // as Ring.Fleet has them
)

// A Ring is the user's description of one ring. A setting that its system fixes
// keeps the value it has in DefaultRing.
type Ring struct {
	System ring.System
	// Fleet lists the servers. When it is empty, N of them are generated.
	Fleet Fleet
	N     int

	Weights      Weights
	Weight       int
	HeavyPercent int
	HeavyWeight  int

	K, Bits   int
	Seed      uint64
	Ties      ring.Ties
	Direction ring.Direction
	Moves     Moves

	KeyHash, HashTag         string // twemproxy; empty for its default
	MinRingSize, MaxRingSize int    // Envoy; zero for its default
}

// DefaultRing returns the ring that no flags describe.
func DefaultRing() Ring {
	return Ring{
		System: ring.Ideal, N: 100, Weights: Equal, Weight: 1, HeavyPercent: 25, HeavyWeight: 4,
		K: 160, Bits: 32, Ties: ring.TiesFirst, Direction: ring.Next,
	}
}

// Info describes the ring's system.
func (r Ring) Info() ring.SystemInfo {
	info, _ := r.System.Info()
	return info
}

// Accepts reports whether the ring's system lets the user choose a setting.
func (r Ring) Accepts(key string) bool { return slices.Contains(r.Info().Settings, key) }

// WhyFixed says why a setting cannot be chosen, or "" if it can.
func (r Ring) WhyFixed(key string) string {
	info := r.Info()
	name, _, _ := strings.Cut(info.Title, " (")
	switch {
	case r.Accepts(key):
		return ""
	case key == "k":
		return info.PointRule
	case r.System == ring.Modulo && key != "bits":
		return info.PointRule
	case key == "bits":
		return fmt.Sprintf("%s always hashes to %d bits", name, info.Bits)
	case key == "ties" && info.TieRule != "":
		return fmt.Sprintf("%s always picks %s", name, info.TieRule)
	case key == "direction":
		return fmt.Sprintf("%s always takes the next point", name)
	case key == "seed" || key == "moves":
		return fmt.Sprintf("%s places points by the servers' names alone", name)
	}
	return fmt.Sprintf("%s has no such setting", name)
}

// PointsPerWeight returns k, whether chosen or fixed; zero for a system without one.
func (r Ring) PointsPerWeight() int {
	if r.Accepts("k") {
		return r.K
	}
	return r.Info().K
}

// HashBits returns the hash width, whether chosen or fixed.
func (r Ring) HashBits() int {
	if r.Accepts("bits") {
		return r.Bits
	}
	return r.Info().Bits
}

// TieRule returns whether ties go by a fixed order or fairly, whether chosen or fixed.
func (r Ring) TieRule() ring.Ties {
	if r.Accepts("ties") {
		return r.Ties
	}
	return r.Info().Ties
}

// RingSizes returns Envoy's minimum and maximum ring size, whether chosen or its default.
func (r Ring) RingSizes() (least, most int) {
	return cmp.Or(r.MinRingSize, fleet.EnvoyMinRingSize), cmp.Or(r.MaxRingSize, fleet.EnvoyMaxRingSize)
}

// KeyWarning says why keys do not spread as the ring's shares do, or "" if they do.
func (r Ring) KeyWarning() string {
	if r.KeyHash == "crc32" {
		return "crc32 keeps only 15 bits, so all keys fall at the very start of the ring, whatever the shares"
	}
	return ""
}

// Config returns the engine's description of the ring.
func (r Ring) Config() ring.Config {
	roster := r.Roster()
	config := ring.Config{
		System: r.System, Servers: make([]ring.Server, roster.Len()), Seed: r.Seed, Moves: r.Moves.list(),
		KeyHash: r.KeyHash, HashTag: r.HashTag, MinRingSize: r.MinRingSize, MaxRingSize: r.MaxRingSize,
	}
	for i, s := range roster.All() {
		config.Servers[i] = ring.Server{Name: s.Name, Weight: s.Weight, Down: s.Down}
	}
	if r.Accepts("k") {
		config.K = r.K
	}
	if r.System == ring.Ideal {
		config.Bits, config.Ties, config.Direction = r.Bits, r.Ties, r.Direction
	}
	return config
}

// Check says why the engine would refuse the ring, if it would.
func (r Ring) Check() error {
	_, err := ring.New(r.Config())
	return err
}
