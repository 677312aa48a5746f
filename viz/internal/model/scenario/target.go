package scenario

import (
	"cmp"
	"fmt"
	"net/url"
	"sync"

	"ringscope/ring"
)

// TargetChosen reports whether the user has chosen a ring v2.
func (s Scenario) TargetChosen() bool { return s.Migrate.Change != "" || s.Migrate.To != "" }

// HasTarget reports whether s speaks of a second ring: one was chosen, or the Migrate view shows one.
func (s Scenario) HasTarget() bool {
	return s.TargetChosen() || s.Camera.View == "migrate"
}

// Target returns ring v2, which is valid whatever has become of v1.
func (s Scenario) Target() Ring { return s.resolved().ring }

// TargetChange returns the Change that Target is the result of, or "" if it is none.
func (s Scenario) TargetChange() Change { return s.resolved().change }

// WithChange returns s with v2 made from v1 by a change.
func (s Scenario) WithChange(c Change) Scenario {
	s.Migrate.Change, s.Migrate.To = c, ""
	return s
}

// WithTarget returns s with another v2, kept as its differences from v1.
func (s Scenario) WithTarget(to Ring) Scenario {
	query := url.Values{}
	for _, p := range s.flagsFor(to) {
		query.Set(p.Key, p.Value)
	}
	s.Migrate.Change, s.Migrate.To = "", query.Encode()
	return s
}

// Migrating returns s in the Migrate view, changing to another ring.
func (s Scenario) Migrating(to Ring) Scenario {
	s.Camera.View, s.Camera.Enlarged, s.Camera.Moment = "migrate", "", 0
	return s.WithTarget(to)
}

// flagsFor returns at least one flag, since none at all means that no v2 is chosen.
func (s Scenario) flagsFor(to Ring) []Pair {
	if pairs := to.Changes(s.Ring); len(pairs) > 0 {
		return pairs
	}
	return []Pair{{Key: "system", Value: string(to.System)}}
}

// targetPairs returns the ring flags that turn v1 into the chosen v2, without their to- prefix.
func (s Scenario) targetPairs() []Pair {
	if !s.TargetChosen() {
		return nil
	}
	return s.flagsFor(s.Target())
}

// withTargetFlags returns s with v2 made from base by flags. Those that disagree with a named change overrule it.
func (s Scenario) withTargetFlags(base Ring, flags Settings) (Scenario, error) {
	if len(flags) == 0 {
		return s, nil
	}
	to, err := base.With(flags)
	if err == nil {
		err = to.Check()
	}
	if err != nil {
		return s, fmt.Errorf("ring v2: %w", err)
	}
	if s.Migrate.Change != "" && s.Target() == to {
		return s, nil
	}
	return s.WithTarget(to), nil
}

// A recipe is all that v2 depends on.
type recipe struct {
	from   Ring
	change Change
	flags  string
}

type target struct {
	ring   Ring
	change Change
}

// lastTarget saves checking a large fleet again in every frame.
var lastTarget struct {
	sync.Mutex
	recipe recipe
	target target
}

func (s Scenario) resolved() target {
	wanted := recipe{s.Ring, s.Migrate.Change, s.Migrate.To}
	lastTarget.Lock()
	defer lastTarget.Unlock()
	if lastTarget.recipe != wanted {
		lastTarget.recipe, lastTarget.target = wanted, wanted.resolve()
	}
	return lastTarget.target
}

func (r recipe) resolve() target {
	if r.flags != "" {
		return target{ring: r.withFlags()}
	}
	for _, change := range append([]Change{cmp.Or(r.change, Changes[0])}, Changes...) {
		if to, err := change.Apply(r.from); err == nil {
			return target{to, change}
		}
	}
	return target{ring: r.from}
}

// withFlags applies the flags that still suit v1: those that its system allows,
// and without v2's own system if that one refuses v1's servers.
func (r recipe) withFlags() Ring {
	query, _ := url.ParseQuery(r.flags) // written by WithTarget
	for _, system := range []ring.System{cmp.Or(ring.System(query.Get("system")), r.from.System), r.from.System} {
		flags := Settings{}
		for key := range query {
			flags[key] = query.Get(key)
		}
		flags["system"] = string(system)
		bare := Ring{System: system}
		for _, s := range bare.systemSettings() {
			if !bare.Accepts(s.key) {
				delete(flags, s.key)
			}
		}
		if to, err := r.from.With(flags); err == nil && to.checkBriefly() == nil {
			return to
		}
	}
	return r.from
}
