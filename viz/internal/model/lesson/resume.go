package lesson

import (
	"cmp"
	"fmt"

	"ringscope/viz/internal/model/scenario"
)

// Find returns the place among lessons of the one that at names, and its step.
func Find(lessons []*Lesson, at scenario.Lessons) (int, *Step, error) {
	i := Index(lessons, at.Name)
	if i < 0 {
		return i, nil, fmt.Errorf("there is no lesson named %.40q", at.Name)
	}
	steps := lessons[i].Steps
	if at.Step > len(steps) {
		return i, nil, fmt.Errorf("the lesson “%s” ends at step %d, and has no step %d", lessons[i].Title, len(steps), at.Step)
	}
	return i, steps[at.Step-1], nil
}

// Resume returns s with the stage's scene as it was left, whatever free play has
// made of it since. If what was left cannot be read, the scene starts afresh.
func (stage *Stage) Resume(s scenario.Scenario) (scenario.Scenario, error) {
	left, scene := s.Lessons.Scene, stage.Scene
	var err error
	if left != "" && left != scenario.SceneAtStart {
		if scene, err = scenario.ParseLink("#" + left); err != nil {
			left, scene, err = "", stage.Scene, fmt.Errorf("lesson-scene: %w", err)
		}
		scene.Camera = stage.Scene.Camera
	}
	if left == "" || !s.SameScene(scene) {
		s = s.WithScene(scene)
	}
	s.Lessons.Scene = cmp.Or(left, scenario.SceneAtStart)
	return s, err
}
