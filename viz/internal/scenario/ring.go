package scenario

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ringscope/ring"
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

// serverSettings are the settings that every system takes.
func (r *Ring) serverSettings() []setting {
	var systems []ring.System
	for _, info := range ring.Systems() {
		systems = append(systems, info.System)
	}
	return []setting{
		choice("system", &r.System, systems...),
		whole("n", &r.N, 1, ring.MaxServers),
		checked("fleet", &r.Fleet, checkFleet),
		choice("weights", &r.Weights, Equal, Tiers, Own),
		whole("weight", &r.Weight, 1, MaxWeight),
		whole("heavy", &r.HeavyPercent, 0, 100),
		whole("heavy-weight", &r.HeavyWeight, 1, MaxWeight),
	}
}

// systemSettings are the settings that a system may fix.
func (r *Ring) systemSettings() []setting {
	return []setting{
		whole("k", &r.K, 1, MaxK),
		whole("bits", &r.Bits, MinBits, MaxBits),
		unsigned("seed", &r.Seed),
		choice("ties", &r.Ties, ring.TiesFirst, ring.TiesFair),
		choice("direction", &r.Direction, ring.Next, ring.Previous),
		checked("moves", &r.Moves, checkMoves),
		text("key-hash", &r.KeyHash),
		text("hash-tag", &r.HashTag),
		whole("min-ring-size", &r.MinRingSize, 0, ring.MaxPoints),
		whole("max-ring-size", &r.MaxRingSize, 0, ring.MaxPoints),
	}
}

func (r *Ring) settings() []setting { return append(r.serverSettings(), r.systemSettings()...) }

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

// WithSystem returns r on another system, less the settings which that one fixes.
func (r Ring) WithSystem(system ring.System) Ring {
	r.System = system
	defaults := DefaultRing()
	for i, s := range r.systemSettings() {
		if !r.Accepts(s.key) {
			_ = s.set(defaults.systemSettings()[i].get()) // a default is valid
		}
	}
	return r
}

// With returns r with ring flags applied. It is an error to set what the system fixes.
func (r Ring) With(settings Settings) (Ring, error) {
	rest := maps.Clone(settings)
	if err := take(rest, r.serverSettings()); err != nil {
		return r, err
	}
	r = r.WithSystem(r.System)
	for _, s := range r.systemSettings() {
		if _, given := rest[s.key]; given && !r.Accepts(s.key) {
			return r, fmt.Errorf("%s cannot be set: %s", s.key, r.WhyFixed(s.key))
		}
	}
	if err := take(rest, r.systemSettings()); err != nil {
		return r, err
	}
	if len(rest) > 0 {
		return r, fmt.Errorf("%s is not a known key", quote(slices.Min(slices.Collect(maps.Keys(rest)))))
	}
	return r.withImplied(settings)
}

// withImplied settles what follows from which server settings were given.
func (r Ring) withImplied(settings Settings) (Ring, error) {
	given := func(key string) bool { return settings[key] != "" }
	switch {
	case given("weights"):
	case given("heavy") || given("heavy-weight"):
		r.Weights = Tiers
	case given("weight"):
		r.Weights = Equal
	case given("fleet"):
		r.Weights = Own
	}
	switch {
	case given("n") && given("fleet"):
		return r, errors.New("n and fleet cannot both be given: the fleet says how many servers there are")
	case given("n") && r.Fleet != "":
		return r.Resized(r.N), nil
	case r.Fleet != "":
		r.N = r.Roster().Len()
	}
	return r, nil
}

// forgiveFixed drops k and bits where they only repeat what the system fixes, so
// that changing system= in the address bar is enough.
func forgiveFixed(settings Settings) Settings {
	r := Ring{System: ring.System(settings["system"])}
	for key, fixed := range map[string]int{"k": r.Info().K, "bits": r.Info().Bits} {
		if fixed > 0 && !r.Accepts(key) && settings[key] == strconv.Itoa(fixed) {
			delete(settings, key)
		}
	}
	return settings
}

// Changes returns the ring flags that turn base into r.
func (r Ring) Changes(base Ring) []Pair {
	inherited := base.WithSystem(r.System)
	inherited.System = base.System
	pairs := differences(r.settings(), inherited.settings())
	if r.Fleet != "" {
		pairs = slices.DeleteFunc(pairs, func(p Pair) bool { return p.Key == "n" })
	}
	// The weights key is needed only where the other keys imply something else.
	implied := slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return p.Key == "weights" })
	if got, _ := base.withImplied(SettingsOf(implied)); got.Weights == r.Weights {
		return implied
	}
	return append(implied, Pair{Key: "weights", Value: string(r.Weights)})
}

// pairs is Changes from the default ring, with the main keys always spelt out.
func (r Ring) pairs() []Pair {
	changes := r.Changes(DefaultRing())
	var pairs []Pair
	for _, s := range r.settings() {
		main := s.key == "system" || s.key == "n" && r.Fleet == "" || (s.key == "k" || s.key == "bits") && r.Accepts(s.key)
		if main || slices.ContainsFunc(changes, func(p Pair) bool { return p.Key == s.key }) {
			pairs = append(pairs, s.pair())
		}
	}
	return pairs
}

// SettingsOf returns pairs by key.
func SettingsOf(pairs []Pair) Settings {
	settings := Settings{}
	for _, p := range pairs {
		settings[p.Key] = p.Value
	}
	return settings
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
