// Package lesson reads lesson files, and computes the figures and goals that
// they name. docs/lessons.md describes the format.
package lesson

import (
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"ringscope/assets"
	"ringscope/viz/internal/model/scenario"
)

// A Lesson is a few steps on one subject.
type Lesson struct {
	// Name identifies the lesson in links.
	Name, Title, About string
	Steps              []*Step
}

// A Step is one idea. It has a Question or a Task, or neither.
type Step struct {
	Title    string
	Stage    Stage
	Body     []Block
	Controls []Control
	Question *Question
	Task     *Task
}

// A Stage is the scenario, pictures and figures shown beside a step's text.
type Stage struct {
	Scene    scenario.Scenario
	Pictures []Picture
	Figures  []*Figure
}

// A Block is a paragraph, or else a formula.
type Block struct {
	Text    Text
	Formula Formula
}

// A Question is multiple choice. Its answer is revealed after the student guesses.
type Question struct {
	Text    Text
	Answers []string
	Right   int // index in Answers
	// Because and Stage are shown once the answer is revealed.
	Because []Block
	Stage   Stage
}

// A Task is met when all its goals are.
type Task struct {
	Text  Text
	Goals []Goal
	// Solution is one way to meet it, from the step's own scene.
	Solution scenario.Settings
	// Done is shown while the task is met.
	Done []Block
}

// StageAt returns the step's stage before or after its question is revealed.
func (s *Step) StageAt(revealed bool) *Stage {
	if revealed && s.Question != nil {
		return &s.Question.Stage
	}
	return &s.Stage
}

// A ControlKind is the type of widget that a Control uses.
type ControlKind string

// The kinds of control, as a file names them.
const (
	Slider  ControlKind = "slider"
	Choice  ControlKind = "choice"
	Field   ControlKind = "field"
	Counter ControlKind = "button" // adds one to its key
)

// A Control edits one link key.
type Control struct {
	Kind       ControlKind
	Key, Label string

	Min, Max, Step float64 // of a Slider
	Unit           string
	Options        []Option // of a Choice
}

// An Option is one value of a Choice.
type Option struct{ Value, Label string }

// A Picture is a card that a step can show.
type Picture struct {
	// View names the view that draws it, and is empty for a picture that only lessons have.
	ID, View, Title string
	// Wide pictures are stacked, and the others are placed side by side.
	Wide bool
	// Round pictures label their own parts, and use their full height.
	Round bool
	// Height is the minimum for legibility, not counting a card's header.
	Height float64
}

// Pictures lists all that a step can show.
var Pictures = []Picture{
	{ID: "circle", View: "explore", Title: "Ring", Round: true, Height: 200},
	{ID: "line", View: "explore", Title: "Number line", Wide: true, Height: 160},
	{ID: "loads", View: "explore", Title: "Loads", Height: 160},
	{ID: "sizes", View: "explore", Title: "Regions", Wide: true, Height: 200},
	{ID: "cv", View: "curves", Title: "Imbalance", Height: 230},
	{ID: "tie-order", View: "curves", Title: "Tie order", Height: 180},
	{ID: "birthday", View: "curves", Title: "Collisions", Height: 180},
	{ID: "share-rolls", View: "curves", Title: "One share", Height: 180},
	{ID: "busiest-rolls", View: "curves", Title: "Busiest", Height: 180},
	{ID: "bytes", View: "memory", Title: "One point", Height: 240},
	{ID: "features", View: "memory", Title: "Rings", Height: 300},
	{ID: "waterfall", View: "memory", Title: "Savings", Wide: true, Height: 220},
	{ID: "bins", View: "migrate", Title: "Keys and servers", Height: 220},
	{ID: "bins-mod-n", View: "migrate", Title: "Hash mod N", Height: 220},
	{ID: "why", View: "migrate", Title: "Why keys move", Wide: true, Height: 170},
	{ID: "flow-diagram", View: "migrate", Title: "Where keys go", Height: 180},
	{ID: "moving", View: "migrate", Title: "Moving keys", Round: true, Height: 220},
	{ID: "moving-line", View: "migrate", Title: "Both rings", Wide: true, Height: 140},
	{ID: "origin", View: "migrate", Title: "Origin", Wide: true, Height: 200},
	{ID: "sites", View: "migrate", Title: "Data centers", Wide: true, Height: 160},
	{ID: "keys", Title: "Keys", Height: 170},
}

// Builtin returns the lessons that come with Ringscope, in order.
var Builtin = sync.OnceValues(func() ([]*Lesson, error) {
	names, err := fs.Glob(assets.Lessons, "lessons/*.lesson")
	if err != nil {
		return nil, err
	}
	var all []*Lesson
	for _, name := range names {
		text, err := assets.Lessons.ReadFile(name)
		if err != nil {
			return nil, err
		}
		lessons, err := Parse(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, lessons...)
	}
	return all, nil
})

// Index returns the index of the lesson with a name, or -1.
func Index(lessons []*Lesson, name string) int {
	return slices.IndexFunc(lessons, func(l *Lesson) bool { return l.Name == name })
}
