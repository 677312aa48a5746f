package scenario

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The limits of the Lessons view's choices.
const (
	MaxLessonBytes = 256 << 10
	MaxSteps       = 99
	MaxAnswers     = 6
)

// NoGuess is the Guess of a question that was revealed without one.
const NoGuess = -1

// SceneAtStart is the Scene of a step in which nothing has been changed.
const SceneAtStart = "start"

// Lessons holds the choices of the Lessons view.
type Lessons struct {
	// Name is that of the lesson under way. Without one the view lists them all.
	Name string
	// Step counts from 1.
	Step int
	// Guess is the answer that was chosen, counted from 1; it is 0 until the question is revealed.
	Guess int
	// Scene is what to come back to after free play: a SceneFragment or
	// SceneAtStart. It is empty in a link that leaves the scene to the step.
	Scene string
	// Own is the text of a lesson file that stands in for the built-in lessons.
	Own string
}

func defaultLessons() Lessons { return Lessons{Step: 1} }

func (l *Lessons) settings() []setting {
	return []setting{
		text("lesson", &l.Name),
		whole("lesson-step", &l.Step, 1, MaxSteps),
		whole("lesson-guess", &l.Guess, NoGuess, MaxAnswers),
		text("lesson-scene", &l.Scene),
		{key: "lesson-file", get: func() string { return pack(l.Own) }, set: func(value string) (err error) {
			if l.Own, err = unpack(value); err != nil || len(l.Own) > MaxLessonBytes {
				return errors.New("is damaged or too large; the link may have been cut short")
			}
			return nil
		}},
	}
}

// withInputs returns s with all that other gives the engine.
func (s Scenario) withInputs(other Scenario) Scenario {
	s.Ring, s.Key, s.Samples = other.Ring, other.Key, other.Samples
	s.Curves, s.Memory, s.Migrate, s.Review = other.Curves, other.Memory, other.Migrate, other.Review
	return s
}

// SameScene reports whether two scenarios differ only in their camera and their place in the lessons.
func (s Scenario) SameScene(other Scenario) bool { return s.withInputs(other) == s }

// WithScene returns s showing what other does, in its own view and at its own place in the lessons.
func (s Scenario) WithScene(other Scenario) Scenario {
	c, from := &s.Camera, other.Camera
	c.Enlarged, c.Selected, c.From, c.Span = "", from.Selected, from.From, from.Span
	c.Table, c.Unrolled, c.Moment = from.Table, from.Unrolled, from.Moment
	return s.withInputs(other)
}

// SceneFragment is Fragment without the camera and the lessons.
func (s Scenario) SceneFragment() string { return Default().withInputs(s).Fragment() }

// Value returns what s has for a link key, and whether there is such a key.
func (s Scenario) Value(key string) (string, bool) {
	if flag, ok := strings.CutPrefix(key, TargetPrefix); ok {
		target := s.Target()
		return valueIn(target.settings(), flag)
	}
	if value, ok := valueIn(s.Ring.settings(), key); ok {
		return value, true
	}
	return valueIn(s.settings(), key)
}

func valueIn(settings []setting, key string) (string, bool) {
	if i := slices.IndexFunc(settings, func(s setting) bool { return s.key == key }); i >= 0 {
		return settings[i].get(), true
	}
	return "", false
}

// Set returns s with some link keys changed and the rest as they are.
func (s Scenario) Set(settings Settings) (Scenario, error) {
	rest := maps.Clone(settings)
	if err := take(rest, s.settings()); err != nil {
		return s, err
	}
	if settings["change"] != "" {
		s.Migrate.To = ""
	}
	target := takeTarget(rest)
	var err error
	if s.Ring, err = s.Ring.With(rest); err != nil {
		return s, err
	}
	if err := s.Ring.Check(); err != nil || len(target) == 0 {
		return s, err
	}
	to := s.Ring
	if s.Migrate.Change != "" || s.Migrate.To != "" {
		to = s.Target()
	}
	if to, err = to.With(target); err == nil {
		err = to.Check()
	}
	if err != nil {
		return s, fmt.Errorf("ring v2: %w", err)
	}
	return s.WithTarget(to), nil
}

// ParseSettings reads key=value pairs between spaces or ampersands, escaped as in a link.
func ParseSettings(pairs string) (Settings, error) {
	return parseFragment(strings.Join(strings.Fields(pairs), "&"))
}
