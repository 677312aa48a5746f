package scenario

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"ringscope/ring"
)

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
