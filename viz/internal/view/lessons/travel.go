package lessons

import (
	"cmp"

	"ringscope/viz/internal/model/lesson"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/view"
)

func (p *page) revealed() bool { return p.step.Question != nil && p.Scenario.Lessons.Guess != 0 }

// asking reports whether the step's question is still open.
func (p *page) asking() bool { return p.step.Question != nil && !p.revealed() }

func (p *page) stage() *lesson.Stage { return p.step.StageAt(p.revealed()) }

// resume brings back the scene as the step was left, whatever free play has made of it.
func (p *page) resume() {
	var err error
	if p.Scenario, err = p.stage().Resume(p.Scenario); err != nil {
		p.Shell.Fail(err)
	}
}

// remember keeps the scene for resume.
func (p *page) remember() {
	p.Scenario.Lessons.Scene = scenario.SceneAtStart
	if !p.Scenario.SameScene(p.stage().Scene) {
		p.Scenario.Lessons.Scene = p.Scenario.SceneFragment()
	}
}

// onStep does something to the step on screen, if there is one.
func (v *View) onStep(e *view.Env, do func(*page)) {
	if p := v.pageFor(e); p != nil {
		do(p)
	}
}

// goTo shows a place in the lessons, with its scene.
func (v *View) goTo(e *view.Env, at scenario.Lessons) {
	e.Scenario.Lessons = at
	if e.UI.Focused() != backID {
		e.UI.Focus(nextID)
	}
	v.onStep(e, (*page).resume)
}

// open starts a step, counted from 1.
func (v *View) open(e *view.Env, l *lesson.Lesson, step int) {
	v.goTo(e, scenario.Lessons{Name: l.Name, Step: step, Own: e.Scenario.Lessons.Own})
}

// begin goes from the list to where it was opened from, or else to the first lesson.
func (v *View) begin(e *view.Env) {
	if v.canContinue(e) {
		v.goTo(e, v.left)
	} else if len(v.course.lessons) > 0 {
		v.open(e, v.course.lessons[0], 1)
	}
}

func (v *View) canContinue(e *view.Env) bool {
	return v.left.Name != "" && v.left.Own == e.Scenario.Lessons.Own
}

func (v *View) forward(e *view.Env) {
	switch p := v.pageFor(e); {
	case p == nil:
		v.begin(e)
	case p.asking():
		p.reveal(scenario.NoGuess)
	case e.Scenario.Lessons.Step < len(p.lesson.Steps):
		v.open(e, p.lesson, e.Scenario.Lessons.Step+1)
	case p.index+1 < len(v.course.lessons):
		v.open(e, v.course.lessons[p.index+1], 1)
	default:
		p.leave()
		v.left = scenario.Lessons{}
		e.Shell.Say("That was the last lesson. Explore, Migrate and Review take your own servers too.")
	}
}

func (v *View) back(e *view.Env) {
	switch p := v.pageFor(e); {
	case p == nil:
	case e.Scenario.Lessons.Step > 1:
		v.open(e, p.lesson, e.Scenario.Lessons.Step-1)
	case p.index > 0:
		before := v.course.lessons[p.index-1]
		v.open(e, before, len(before.Steps))
	default:
		p.leave()
	}
}

// nextLabel says what forward does.
func (p *page) nextLabel() string {
	switch {
	case p.asking():
		return "Reveal"
	case p.Scenario.Lessons.Step < len(p.lesson.Steps):
		return "Next"
	case p.index+1 < len(p.course.lessons):
		return "Next lesson"
	}
	return "Finish"
}

func (p *page) reveal(guess int) {
	at := p.Scenario.Lessons
	if at.Guess = guess; p.step.Question.Stage.Scene != p.step.Stage.Scene {
		at.Scene = ""
	}
	p.goTo(p.Env, at)
	p.UI.Focus(nextID)
}

func (p *page) restart() { p.open(p.Env, p.lesson, p.Scenario.Lessons.Step) }

func (p *page) solve() {
	if p.step.Task == nil {
		return
	}
	solved, _ := p.step.Stage.Scene.Set(p.step.Task.Solution) // checked when the file was read
	p.Scenario = p.Scenario.WithScene(solved)
	p.remember()
}

// leave goes to the list.
func (p *page) leave() {
	p.left, p.Scenario.Lessons = p.Scenario.Lessons, listOf(p.Scenario.Lessons)
	p.Scenario.Camera.Enlarged = ""
	p.UI.ScrollToTop(wordsID)
	p.UI.Focus(beginID)
}

// freePlay opens the scene in the view that its first picture comes from.
func (p *page) freePlay() {
	if p.Scenario.Camera.Bare {
		return // there would be no tab to come back by
	}
	p.Scenario.Camera.View, p.Scenario.Camera.Enlarged = cmp.Or(p.stage().Pictures[0].View, "migrate"), ""
	p.Shell.Say("Change anything. Lessons brings you back to your step, as you left it.")
	p.hinted = true
}
