package lessons

import (
	"fmt"
	"math"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/lesson"
	"ringscope/viz/internal/ui"
)

const (
	textID    = "lesson.words"
	pictureID = "lesson.picture"
	nextID    = "lesson.next"
	backID    = "lesson.back"
)

// padding is the space at the sides of the text.
func (p *page) padding() float64 {
	if p.Layout.Narrow || p.Layout.Short {
		return 16
	}
	return 28
}

// textStyle is the style of the step's text.
func (p *page) textStyle() shape.Style {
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

// syncStepState resets the state when the step changes or its answer is revealed.
func (p *page) syncStepState() {
	was := p.stepState
	if was.step != p.step || was.revealed != p.revealed() {
		p.stepState = stepState{step: p.step, revealed: p.revealed(), showOutcome: p.revealed()}
		p.figureValues.last = map[string]lesson.Value{}
	}
	if was.step != p.step {
		p.UI.ScrollToTop(textID)
		p.UI.ScrollToTop(pictureID)
	}
	if p.stepState.screen != p.UI.Screen {
		p.stepState.screen, p.stepState.bodyH = p.UI.Screen, 0
	}
}

// draw puts the text beside the pictures, or on a phone under them.
func (p *page) draw(r shape.Rect) {
	p.syncStepState()
	t, before := p.UI.Theme, p.Scenario
	if p.step.Task != nil {
		p.checkTask(p.step.Task)
	}
	barH, footerH := p.UI.RowHeight()+8, p.UI.RowHeight()+16
	if !p.Layout.Narrow && !p.Layout.Short {
		barH, footerH = barH+12, footerH+24
	}
	var bar, panel shape.Rect
	if p.Layout.Narrow && r.H > r.W {
		bar = r.CutTop(barH)
		minStageH := min(p.stageHeight(), r.H*0.46)
		panel = r.CutBottom(shape.Clamp(p.stepState.textH+footerH, r.H*0.3, r.H-minStageH))
		p.UI.Fill(panel, 0, t.Card)
		p.UI.HLine(panel.X, panel.Right(), panel.Y+0.5, t.Rule)
	} else {
		panel = r.CutLeft(shape.Clamp(r.W*0.38, min(280, r.W*0.55), 480))
		p.UI.Fill(panel, 0, t.Card)
		bar = panel.CutTop(barH)
		p.UI.VLine(r.X+0.5, r.Y, r.Bottom(), t.Rule)
	}
	footer := panel.CutBottom(footerH)

	p.topBar(bar)
	p.textPanel(panel)
	p.footer(footer)
	p.drawStage(r)
	// Do not save the scene if a picture's button has switched to another view, with another ring.
	if !p.Scenario.SameScene(before) && p.Scenario.Camera.View == before.Camera.View {
		p.saveScene()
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

// topBar shows the lesson's number and title, above a progress bar with one segment per step.
func (p *page) topBar(r shape.Rect) {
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
	p.navButton(r.CutLeft(r.H), ui.Button{ID: "lesson.list", Label: "All lessons", Icon: ui.IconMenu, Quiet: true}, p.showList)
	place := fmt.Sprintf("Lesson %d of %d", p.index+1, len(p.catalog.lessons))
	p.UI.Status = fmt.Sprintf("%s: %s, step %d of %d", place, p.lesson.Title, at, steps)
	p.UI.Describe(r, p.UI.Status)
	p.navButton(r.CutRight(r.H), ui.Button{ID: "lesson.restart", Label: "Start this step again", Icon: iconRestart, Quiet: true}, p.restart)
	r = r.Inset(2, 0)
	strong := t.Body().Strong()
	if strong.Width(place)+t.Note().Width(p.lesson.Title)+10 > r.W {
		place = fmt.Sprintf("%d/%d", p.index+1, len(p.catalog.lessons))
	}
	r.CutLeft(p.UI.Label(place, r, strong).W + 10)
	p.UI.Label(t.Note().First(r.W, p.lesson.Title), r, t.Note())
}

// iconRestart is the "skip to start" icon: a bar and a chevron.
func iconRestart(c *shape.Canvas, at shape.Point, color shape.Color) {
	c.Line(1.5, color, at.Add(-4, -5), at.Add(-4, 5))
	ui.IconLeft(c, at.Add(2, 0), color)
}

func (p *page) footer(r shape.Rect) {
	const gap = 8
	p.UI.HLine(r.X, r.Right(), r.Y+0.5, p.UI.Theme.Rule)
	r = r.Inset(p.padding(), 8)
	r = shape.Around(r.Center(), r.W, min(r.H, 44))
	// Next is drawn first so that it comes first in tab order, but its space is cut last.
	backBox := r.CutLeft(max(r.W*0.22, p.UI.ButtonWidth("Back")))
	r.CutLeft(gap)
	var freeBox shape.Rect
	if !p.Scenario.Camera.Bare {
		freeBox = r.CutLeft(max(r.W*0.36, p.UI.ButtonWidth("Free play")))
		r.CutLeft(gap)
	}
	p.navButton(r, ui.Button{ID: nextID, Label: p.nextLabel(), Primary: !p.unanswered()}, func() { p.forward(p.Env) })
	p.navButton(backBox, ui.Button{ID: backID, Label: "Back"}, func() { p.back(p.Env) })
	if !freeBox.Empty() {
		p.navButton(freeBox, ui.Button{ID: "lesson.free", Label: "Free play", Tip: "Open this scene with all its controls"}, p.freePlay)
	}
}

// textPanel fills r with the step's title, text, question or task, and controls.
func (p *page) textPanel(r shape.Rect) {
	v, textStyle := &p.stepState, p.textStyle()
	gap := textStyle.Size * 0.7
	lastH := v.textH
	var outcome shape.Rect
	p.UI.Scroll(textID, r, func(col *ui.Column) {
		top := col.Y
		col.X, col.W = col.X+p.padding(), col.W-2*p.padding()
		col.Gap(p.padding() - 6)
		p.UI.Prose(col, p.step.Title, textStyle.Strong().Sized(math.Floor(textStyle.Size*1.3)))
		col.Gap(gap / 2)
		bodyTop := col.Y
		p.blocks(col, p.step.Body)
		v.bodyH = max(v.bodyH, col.Y-bodyTop)
		col.Y = bodyTop + v.bodyH

		if q := p.step.Question; q != nil {
			outcome = p.question(col, q)
		}
		if !p.unanswered() {
			for _, control := range p.step.Controls {
				p.control(col, control)
			}
		}
		task := p.step.Task
		if task != nil {
			outcome = p.task(col, task)
		}
		if height := col.Y - top + 4; height != v.textH {
			v.textH = height
			p.UI.Redraw()
		}
		if v.met {
			p.blocks(col, task.Done)
			outcome.H = col.Y - outcome.Y
		}
	})
	// Do not scroll during a drag, or before a phone's layout has adapted to the new height.
	if v.showOutcome && !p.UI.Dragging() && v.textH == lastH {
		v.showOutcome = false
		p.UI.ScrollBy(textID, shape.Clamp(outcome.Bottom()-r.Bottom(), 0, outcome.Y-r.Y-4))
	}
}
