package scenario

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"sync"

	"ringscope/ring"
)

// A Change is a common way to make v2 from v1. It is made afresh from v1, so a
// server still joins after the fleet has been resized.
type Change string

// The changes.
const (
	FewerPoints Change = "points"
	Join        Change = "join"
	Fail        Change = "fail"
	Reweigh     Change = "weights"
	Widen       Change = "widen"
	OtherSystem Change = "system"
)

// Changes lists every Change. Where none is chosen, or the chosen one cannot be
// made, the first that can stands in.
var Changes = []Change{FewerPoints, Join, Fail, Reweigh, Widen, OtherSystem}

// Apply returns r after the change, or why it cannot be made.
func (c Change) Apply(r Ring) (Ring, error) {
	changed, err := c.apply(r)
	if err != nil {
		return r, err
	}
	return changed, changed.checkBriefly()
}

func (c Change) apply(r Ring) (Ring, error) {
	switch c {
	case FewerPoints:
		if r.System == ring.PingoraV1 || r.System == ring.Nginx {
			r = r.WithSystem(ring.PingoraV2) // the same points, and a k to choose
		}
		if !r.Accepts("k") || r.K == 1 {
			return r, errors.New("this ring cannot have fewer points")
		}
		r.K = max((r.K+5)/10, 1)
	case Join:
		return r.WithNewServer()
	case Fail:
		return r.WithServerDown(r.firstUp(), true)
	case Reweigh:
		i := r.firstUp()
		return r.WithServerWeight(i, min(2*r.Roster().At(i).Weight, MaxWeight)), nil
	case Widen:
		if !r.Accepts("bits") || r.Bits == MaxBits {
			return r, errors.New("this ring's hash cannot be wider")
		}
		r.Bits = min(2*r.Bits, MaxBits)
	case OtherSystem:
		if r.System == ring.Nginx {
			return r.WithSystem(ring.Envoy), nil
		}
		return r.WithSystem(ring.Nginx), nil
	}
	return r, nil
}

// checkBriefly is Check on the start of each run of generated servers, which are
// all alike. v2 is checked in every frame of a drag, at any size of fleet.
func (r Ring) checkBriefly() error {
	const enough = 100 // for a tier of 1%
	runs := r.Roster().runs
	for i := range runs {
		runs[i].count = min(runs[i].count, enough)
	}
	return r.withRuns(runs).Check()
}

func (r Ring) firstUp() int {
	runs := r.Roster().runs
	return runs[max(slices.IndexFunc(runs, func(each run) bool { return !each.Down }), 0)].start
}

// HasTarget reports whether s speaks of a second ring: one was chosen, or the Migrate view shows one.
func (s Scenario) HasTarget() bool {
	return s.Migrate.Change != "" || s.Migrate.To != "" || s.Camera.View == "migrate"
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
	if s.Migrate.Change == "" && s.Migrate.To == "" {
		return nil
	}
	return s.flagsFor(s.Target())
}

// setTarget is the inverse of targetPairs. It runs once the other keys are read.
// Flags that disagree with a named change overrule it.
func (s *Scenario) setTarget(flags Settings) error {
	if len(flags) == 0 {
		return nil
	}
	to, err := s.Ring.With(flags)
	if err != nil {
		return err
	}
	if s.Migrate.Change == "" || s.Target() != to {
		*s = s.WithTarget(to)
	}
	return to.Check()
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
