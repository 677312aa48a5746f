package footprint

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"

	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

// A Combination is a set of features, one bit for each.
type Combination int

// Has reports whether the i-th feature is in the set.
func (c Combination) Has(i int) bool { return c>>i&1 == 1 }

// Letter returns the short name of the i-th feature. It is Greek, since servers have the Latin letters.
func Letter(i int) string { return string(rune('α' + i)) }

// Letters returns the short names of the features in the set, run together.
func (c Combination) Letters() (letters string) {
	for i := range fleet.MaxFeatures {
		if c.Has(i) {
			letters += Letter(i)
		}
	}
	return letters
}

// Features says which servers have which features.
type Features struct {
	// Names are the fleet's own if Named, and otherwise letters.
	Names []string
	Named bool
	// Of holds each server's features, in list order.
	Of []Combination
}

// FeaturesOf returns the features that the servers name, or if they name none, those that a rule assigns them.
func FeaturesOf(roster *scenario.Roster, rule scenario.FeatureRule) (Features, error) {
	f := Features{Of: make([]Combination, roster.Len())}
	for i, server := range roster.All() {
		for _, name := range server.Features {
			if !slices.Contains(f.Names, name) {
				f.Names = append(f.Names, name)
			}
			if len(f.Names) > fleet.MaxFeatures {
				return Features{}, fmt.Errorf("the servers have more than the limit of %d features: %q is one too many", fleet.MaxFeatures, name)
			}
			f.Of[i] |= 1 << slices.Index(f.Names, name)
		}
	}
	if f.Named = len(f.Names) > 0; f.Named {
		return f, nil
	}
	for i := range rule.Count {
		f.Names = append(f.Names, Letter(i))
	}
	for i, server := range roster.All() {
		f.Of[i] = assign(server.Name, rule)
	}
	return f, nil
}

// assign goes by the name and seed alone, so that a server keeps its features as
// the sliders move. Saved links rely on it.
func assign(name string, rule scenario.FeatureRule) (has Combination) {
	draws := rand.NewPCG(xxhash.Sum64String(name), rule.Seed)
	for i := range rule.Count {
		if int(draws.Uint64()%100) < rule.Percent {
			has |= 1 << i
		}
	}
	return has
}

// Qualifying returns the places of the servers that have every feature needed.
func (f Features) Qualifying(needs Combination) []int {
	var places []int
	for i, has := range f.Of {
		if has&needs == needs {
			places = append(places, i)
		}
	}
	return places
}

// Shared returns the features that all of some servers have. Two combinations
// whose servers share the same features have the same servers.
func (f Features) Shared(places []int) Combination {
	shared := ^Combination(0)
	for _, place := range places {
		shared &= f.Of[place]
	}
	return shared
}
