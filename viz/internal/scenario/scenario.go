// Package scenario holds all that the user chose as one comparable value, and
// its forms as a link, a file and command-line flags.
package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Scenario is everything needed to show a scene again. It holds only strings
// and numbers, so a copy is a snapshot and == finds any change.
type Scenario struct {
	Ring Ring
	// Key is the key whose lookup is followed.
	Key string
	// Samples is how many sample keys are scattered on the pictures.
	Samples int

	Curves  Curves
	Memory  Memory
	Migrate Migrate
	Review  Review
	Lessons Lessons

	Camera Camera
}

// A Camera is where the user is looking. Moving it is no step to undo.
type Camera struct {
	View string
	// Enlarged is the ID of the card that fills the view, if one does.
	Enlarged string
	// Selected is the name of the server that is lit everywhere.
	Selected string
	// From and Span are the number line's window. From is out of 2⁶⁴ and Span a
	// fraction of the ring, so that it stays put when the hash width changes.
	From uint64
	Span float64
	// Table shows the servers as a table in place of bars.
	Table bool
	// Unrolled shows the circle as the line that it is bent from.
	Unrolled bool
	// Bare hides the header and the side panel, for an exercise or an iframe.
	Bare bool
	// Moment is how many seconds into a rollout the playback is.
	Moment float64
}

// Views are the values of Camera.View.
var Views = []string{"explore", "curves", "memory", "migrate", "review", "lessons"}

// MaxSamples limits Scenario.Samples.
const MaxSamples = 1000

// Default returns the scenario whose values fill in whatever a link leaves out.
// Saved links rely on them, so they never change.
func Default() Scenario {
	return Scenario{
		Ring:   DefaultRing(),
		Curves: defaultCurves(), Memory: defaultMemory(), Migrate: defaultMigrate(), Review: defaultReview(), Lessons: defaultLessons(),
		Camera: Camera{View: "explore", Span: 1},
	}
}

// settings lists every key of a link, apart from the ring's.
func (s *Scenario) settings() []setting {
	return slices.Concat(
		[]setting{
			choice("view", &s.Camera.View, Views...),
			text("key", &s.Key),
			whole("samples", &s.Samples, 0, MaxSamples),
			text("enlarge", &s.Camera.Enlarged),
			text("select", &s.Camera.Selected),
			position("from", &s.Camera.From),
			decimal("span", &s.Camera.Span, 1.0/(1<<63), 1),
			toggle("table", &s.Camera.Table),
			toggle("unrolled", &s.Camera.Unrolled),
			toggle("hide-controls", &s.Camera.Bare),
			decimal("at", &s.Camera.Moment, 0, 1e6),
		},
		s.Curves.settings(), s.Memory.settings(), s.Migrate.settings(), s.Review.settings(), s.Lessons.settings(),
	)
}

// Settings are values by their link keys, which for a ring are also its flags.
type Settings map[string]string

// A Pair is one key with its value.
type Pair struct {
	Key, Value string
	bare       bool // a number or a boolean, in JSON
}

// Pairs returns the keys that describe s: the main ones, and all that differ from Default.
func (s Scenario) Pairs() []Pair {
	defaults := Default()
	pairs := append([]Pair{{Key: "view", Value: s.Camera.View}}, s.Ring.pairs()...)
	for _, p := range s.targetPairs() {
		p.Key = TargetPrefix + p.Key
		pairs = append(pairs, p)
	}
	defaults.Camera.View = s.Camera.View
	return append(pairs, differences(s.settings(), defaults.settings())...)
}

// Parse returns the scenario that settings describe.
func Parse(settings Settings) (Scenario, error) {
	s, rest := Default(), maps.Clone(settings)
	if err := take(rest, s.settings()); err != nil {
		return s, err
	}
	target := takeTarget(rest)
	var err error
	if s.Ring, err = s.Ring.With(rest); err != nil {
		return s, err
	}
	if err := s.Ring.Check(); err != nil {
		return s, err
	}
	if err := s.setTarget(target); err != nil {
		return s, fmt.Errorf("ring v2: %w", err)
	}
	return s, nil
}

// TargetPrefix starts the keys and flags that describe ring v2.
const TargetPrefix = "to-"

// takeTarget removes the keys of ring v2 from given, and returns them as ring flags.
func takeTarget(given Settings) Settings {
	target := Settings{}
	for key, value := range given {
		if flag, ok := strings.CutPrefix(key, TargetPrefix); ok {
			target[flag] = value
			delete(given, key)
		}
	}
	return target
}

// Version is the format of the links and files that this release writes.
const Version = 1

func checkVersion(version string) error {
	if version != "1" {
		return fmt.Errorf("format version %s is unknown to this release, which reads version %d; a newer Ringscope may open it", quote(version), Version)
	}
	return nil
}
