package lessons

import (
	"fmt"
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/lesson"
	"ringscope/viz/internal/ui"
)

const (
	wordsID   = "lesson.words"
	pictureID = "lesson.picture"
	nextID    = "lesson.next"
	backID    = "lesson.back"
)

// padding is the space at the sides of the words.
func (p *page) padding() float64 {
	if p.Layout.Narrow || p.Layout.Short {
		return 16
	}
	return 28
}

// prose is the style of the step's words.
func (p *page) prose() shape.Style {
	switch {
	case p.UI.Screen.H < 440:
		return p.UI.Theme.Body()
	case p.Layout.Narrow:
		return p.UI.Theme.Body().Sized(15)
	case p.Layout.Compact:
		return p.UI.Theme.Body().Sized(16)
	}
	return p.UI.Theme.Body().Sized(18)
}

// arrive forgets the last step, once another is on screen.
func (p *page) arrive() {
	was := p.visit
	if was.step != p.step || was.revealed != p.revealed() {
		p.visit = visit{step: p.step, revealed: p.revealed(), showOutcome: p.revealed()}
		p.readings.last = map[string]lesson.Value{}
	}
	if was.step != p.step {
		p.UI.ScrollToTop(wordsID)
		p.UI.ScrollToTop(pictureID)
	}
	if p.visit.screen != p.UI.Screen {
		p.visit.screen, p.visit.bodyH = p.UI.Screen, 0
	}
}

// draw puts the words beside the pictures, or on a phone under them.
func (p *page) draw(r shape.Rect) {
	p.arrive()
	t, before := p.UI.Theme, p.Scenario
	if p.step.Task != nil {
		p.judge(p.step.Task)
	}
	barH, footH := p.UI.RowHeight()+8, p.UI.RowHeight()+16
	if !p.Layout.Narrow && !p.Layout.Short {
		barH, footH = barH+12, footH+24
	}
	var bar, panel shape.Rect
	if p.Layout.Narrow && r.H > r.W {
		bar = r.CutTop(barH)
		leastStage := min(p.stageHeight(), r.H*0.46)
		panel = r.CutBottom(shape.Clamp(p.visit.wordsH+footH, r.H*0.3, r.H-leastStage))
		p.UI.Fill(panel, 0, t.Card)
		p.UI.HLine(panel.X, panel.Right(), panel.Y+0.5, t.Rule)
	} else {
		panel = r.CutLeft(shape.Clamp(r.W*0.38, min(280, r.W*0.55), 480))
		p.UI.Fill(panel, 0, t.Card)
		bar = panel.CutTop(barH)
		p.UI.VLine(r.X+0.5, r.Y, r.Bottom(), t.Rule)
	}
	foot := panel.CutBottom(footH)

	p.bar(bar)
	p.words(panel)
	p.foot(foot)
	p.drawStage(r)
	// A picture's button may have left for another view, with a ring that is not the step's.
	if !p.Scenario.SameScene(before) && p.Scenario.Camera.View == before.Camera.View {
		p.remember()
	}
	if p.navigate != nil {
		p.navigate()
	}
}

// navButton draws a button whose action runs after the step has been drawn.
func (p *page) navButton(r shape.Rect, b ui.Button, action func()) {
	if p.UI.Button(r, b) {
		p.navigate = action
	}
}

// bar says where in the lessons the step is, above a line with a part for each step.
func (p *page) bar(r shape.Rect) {
	t, at, steps := p.UI.Theme, p.Scenario.Lessons.Step, len(p.lesson.Steps)
	p.UI.Fill(r, 0, t.Card)
	progress := r.CutBottom(3)
	for i := range steps {
		color := t.Rule
		if i < at {
			color = t.Accent
		}
		p.UI.Fill(progress.Column(i, steps, 2), 0, color)
	}
	r = r.Inset(p.padding()-10, (r.H-p.UI.RowHeight())/2)
	p.navButton(r.CutLeft(r.H), ui.Button{ID: "lesson.list", Label: "All lessons", Icon: ui.IconMenu, Quiet: true}, p.leave)
	place := fmt.Sprintf("Lesson %d of %d", p.index+1, len(p.course.lessons))
	p.UI.Status = fmt.Sprintf("%s: %s, step %d of %d", place, p.lesson.Title, at, steps)
	p.UI.Describe(r, p.UI.Status)
	p.navButton(r.CutRight(r.H), ui.Button{ID: "lesson.restart", Label: "Start this step again", Icon: iconRestart, Quiet: true}, p.restart)
	r = r.Inset(2, 0)
	strong := t.Body().Strong()
	if strong.Width(place)+t.Note().Width(p.lesson.Title)+10 > r.W {
		place = fmt.Sprintf("%d/%d", p.index+1, len(p.course.lessons))
	}
	r.CutLeft(p.UI.Label(place, r, strong).W + 10)
	p.UI.Label(t.Note().First(r.W, p.lesson.Title), r, t.Note())
}

// iconRestart is the bar and chevron that skip back to a start.
func iconRestart(c *shape.Canvas, at shape.Point, color shape.Color) {
	c.Line(1.5, color, at.Add(-4, -5), at.Add(-4, 5))
	ui.IconLeft(c, at.Add(2, 0), color)
}

func (p *page) foot(r shape.Rect) {
	const gap = 8
	p.UI.HLine(r.X, r.Right(), r.Y+0.5, p.UI.Theme.Rule)
	r = r.Inset(p.padding(), 8)
	r = shape.Around(r.Center(), r.W, min(r.H, 44))
	// Next is the first of them for the keyboard.
	backBox := r.CutLeft(max(r.W*0.22, p.UI.ButtonWidth("Back")))
	r.CutLeft(gap)
	var freeBox shape.Rect
	if !p.Scenario.Camera.Bare {
		freeBox = r.CutLeft(max(r.W*0.36, p.UI.ButtonWidth("Free play")))
		r.CutLeft(gap)
	}
	p.navButton(r, ui.Button{ID: nextID, Label: p.nextLabel(), Primary: !p.asking()}, func() { p.forward(p.Env) })
	p.navButton(backBox, ui.Button{ID: backID, Label: "Back"}, func() { p.back(p.Env) })
	if !freeBox.Empty() {
		p.navButton(freeBox, ui.Button{ID: "lesson.free", Label: "Free play", Tip: "Open this scene with all its controls"}, p.freePlay)
	}
}

// words fills r with the step's title, prose, question or task, and controls.
func (p *page) words(r shape.Rect) {
	v, prose := &p.visit, p.prose()
	gap := prose.Size * 0.7
	lastH := v.wordsH
	var outcome shape.Rect
	p.UI.Scroll(wordsID, r, func(col *ui.Column) {
		top := col.Y
		col.X, col.W = col.X+p.padding(), col.W-2*p.padding()
		col.Gap(p.padding() - 6)
		p.UI.Prose(col, p.step.Title, prose.Strong().Sized(math.Floor(prose.Size*1.3)))
		col.Gap(gap / 2)
		bodyTop := col.Y
		p.blocks(col, p.step.Body)
		v.bodyH = max(v.bodyH, col.Y-bodyTop)
		col.Y = bodyTop + v.bodyH

		if q := p.step.Question; q != nil {
			outcome = p.question(col, q)
		}
		if !p.asking() {
			for _, control := range p.step.Controls {
				p.control(col, control)
			}
		}
		task := p.step.Task
		if task != nil {
			outcome = p.task(col, task)
		}
		if height := col.Y - top + 4; height != v.wordsH {
			v.wordsH = height
			p.UI.Redraw()
		}
		if v.met {
			p.blocks(col, task.Done)
			outcome.H = col.Y - outcome.Y
		}
	})
	// Nothing may move under a finger, nor before a phone's layout has made room.
	if v.showOutcome && !p.UI.Dragging() && v.wordsH == lastH {
		v.showOutcome = false
		p.UI.ScrollBy(wordsID, shape.Clamp(outcome.Bottom()-r.Bottom(), 0, outcome.Y-r.Y-4))
	}
}
