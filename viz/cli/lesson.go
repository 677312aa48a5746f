package cli

import (
	"cmp"
	"fmt"
	"slices"

	"ringscope/viz/internal/lesson"
	"ringscope/viz/internal/scenario"
)

// inLesson reports whether the app shows a lesson's step for s. In any other
// view the lesson is only waiting, and the scene is the scenario's own.
func inLesson(s scenario.Scenario) bool { return s.Camera.View == "lessons" && s.Lessons.Name != "" }

// withLessonScene returns s with the scene that the Lessons view gives it: the
// step's own, or the step as it was left.
func withLessonScene(s scenario.Scenario) (scenario.Scenario, error) {
	at := s.Lessons
	stage, err := stageAt(at)
	if err != nil {
		return s, err
	}
	scene := stage.Scene
	if at.Scene != "" && at.Scene != scenario.SceneAtStart {
		if scene, err = scenario.ParseLink("#" + at.Scene); err != nil {
			return s, fmt.Errorf("lesson-scene: %w", err)
		}
		scene.Camera = stage.Scene.Camera
	}
	if at.Scene == "" || !s.SameScene(scene) {
		s = s.WithScene(scene)
	}
	s.Lessons.Scene = cmp.Or(at.Scene, scenario.SceneAtStart)
	// Migrate's pictures show a v2 even where the step chooses none.
	if !s.HasTarget() && slices.ContainsFunc(stage.Pictures, func(p lesson.Picture) bool { return p.View == "migrate" }) {
		s = s.WithChange(s.TargetChange())
	}
	return s, nil
}

func stageAt(at scenario.Lessons) (*lesson.Stage, error) {
	lessons, err := lesson.Builtin()
	if at.Own != "" {
		lessons, err = lesson.Parse(at.Own)
	}
	if err != nil {
		return nil, fmt.Errorf("the lesson file: %w", err)
	}
	i := lesson.Index(lessons, at.Name)
	if i < 0 {
		return nil, fmt.Errorf("there is no lesson named %.40q", at.Name)
	}
	steps := lessons[i].Steps
	if at.Step > len(steps) {
		return nil, fmt.Errorf("the lesson %q ends at step %d, and has no step %d", at.Name, len(steps), at.Step)
	}
	return steps[at.Step-1].StageAt(at.Guess != 0), nil
}
