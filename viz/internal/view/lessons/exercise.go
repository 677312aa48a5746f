package lessons

import (
	"cmp"
	"strconv"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/lesson"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
)

// question adds a question with its answers, or once it is revealed with the
// right one, the guess and the reason, whose area it returns.
func (p *page) question(col *ui.Column, q *lesson.Question) shape.Rect {
	t, guess := p.UI.Theme, p.Scenario.Lessons.Guess-1
	p.paragraph(col, q.Text, p.prose().Strong())
	col.Gap(8)
	outcome := col.Next(0)
	for i, answer := range q.Answers {
		look := mark{color: t.Muted, fill: t.Card, border: t.Rule}
		control := ui.Control{ID: "lesson.answer." + strconv.Itoa(i+1), Role: ui.RoleButton, Label: answer, On: i == guess}
		switch {
		case p.asking():
		case i == q.Right && i == guess:
			look, control.Value = p.toned(t.Good, ui.IconCheck), "You got it"
		case i == q.Right:
			look, control.Value = p.toned(t.Good, ui.IconCheck), "The answer"
		case i == guess:
			look, control.Value = p.toned(t.Warning, ui.IconClose), "Your guess"
		default:
			continue
		}
		if p.answer(col, control, look) {
			p.navigate = func() { p.reveal(i + 1) }
		}
	}
	col.Gap(4)
	if p.revealed() {
		p.blocks(col, q.Because)
	}
	outcome.H = col.Y - outcome.Y
	return outcome
}

// A mark is the look of a box with a round badge, which is an empty ring without an icon.
type mark struct {
	color, fill, border shape.Color
	icon                ui.Icon
}

func (p *page) toned(color shape.Color, icon ui.Icon) mark {
	return mark{color, p.UI.Theme.Tint(color), color, icon}
}

// badgeW is the room at the left of a marked box.
const badgeW = 42

func (p *page) markedBox(r shape.Rect, look mark) {
	p.UI.Panel(r, ui.Corner+1, look.fill, look.border)
	at := shape.Pt(r.X+badgeW/2+1, r.Center().Y)
	if look.icon == nil {
		p.UI.Dot(at, 9, p.UI.Theme.Card)
		p.UI.Circle(at, 10, 1.5, look.color)
		return
	}
	p.UI.Dot(at, 10, look.color)
	look.icon(&p.UI.Canvas, at, p.UI.Theme.Card)
}

// boxHeight returns the height of a marked box around text of a height.
func (p *page) boxHeight(textH float64) float64 {
	if p.Layout.Short {
		return max(textH+10, p.UI.RowHeight())
	}
	return max(textH+16, 44)
}

// answer adds one answer, with the control's Value as a note, and reports whether it was chosen.
func (p *page) answer(col *ui.Column, control ui.Control, look mark) bool {
	t, style := p.UI.Theme, p.prose()
	note := t.Small().Strong().In(t.Legible(look.color)).Righted()
	width := col.W - badgeW - note.Width(control.Value) - 18
	height := style.Height(control.Label, width)
	r := col.Next(p.boxHeight(height))
	col.Gap(6)
	var state ui.Response
	if control.Rect = r; p.revealed() {
		p.UI.Describe(r, control.Value+": "+control.Label)
	} else if state = p.UI.Interact(control); state.Hovered {
		look = p.toned(t.Accent, nil)
	}
	p.markedBox(r, look)
	p.UI.Paragraph(control.Label, shape.Box(r.X+badgeW, r.Center().Y-height/2, width, height), style)
	p.UI.Label(control.Value, r.Inset(12, 0), note)
	p.UI.FocusRing(state, r, ui.Corner+1)
	return state.Clicked
}

// task adds the box that ticks itself off, and returns it.
func (p *page) task(col *ui.Column, task *lesson.Task) shape.Rect {
	t, met := p.UI.Theme, p.visit.met
	solve := ui.Button{ID: "lesson.solve", Label: "Show me", Quiet: true}
	solveW := p.UI.ButtonWidth(solve.Label) - 8
	text := p.typeset(task.Text, p.prose(), col.W-badgeW-solveW-6)
	r := col.Next(p.boxHeight(text.height))
	col.Gap(10)

	look := mark{color: t.Muted, fill: t.Well, border: t.Well}
	if met {
		look = p.toned(t.Good, ui.IconCheck)
	}
	p.markedBox(r, look)
	text.draw(p.Env, shape.Pt(r.X+badgeW, r.Center().Y-text.height/2))
	box := r
	box.CutRight(4)
	side := shape.Around(box.CutRight(solveW).Center(), solveW, min(p.UI.RowHeight(), r.H))
	if met {
		p.UI.Status += ". Task done"
	}
	p.UI.Interact(ui.Control{
		ID: "lesson.task", Role: ui.RoleCheck, Label: "Task: " + task.Text.Plain(p.show), Rect: box, On: met,
		Disabled: "This ticks itself off when the scene meets it", SkipTab: true,
	})
	if met {
		p.UI.Label("Done", side, t.Note().Strong().In(t.Legible(t.Good)).Centered())
	} else if p.UI.Button(side, solve) {
		p.navigate = p.solve
		p.UI.Focus(nextID)
	}
	return r
}

// control adds one of the step's controls.
func (p *page) control(col *ui.Column, c lesson.Control) {
	id := "lesson.control." + c.Key
	was, _ := p.Scenario.Value(c.Key)
	value := was
	switch c.Kind {
	case lesson.Slider:
		value = p.slider(col, id, c, was)
	case lesson.Choice:
		value = p.choice(col, id, c, was)
	case lesson.Field:
		row := col.Next(p.UI.RowHeight())
		p.UI.Label(c.Label, row.CutLeft(min(p.UI.Theme.Body().Width(c.Label)+12, row.W/2)), p.UI.Theme.Body())
		if typed, changed := p.UI.Field(row, was, ui.Field{ID: id, Label: c.Label, Live: c.Key == "key"}); changed {
			value = typed
		}
		col.Gap(10)
	case lesson.Counter:
		if p.UI.Button(col.Next(p.UI.RowHeight()), ui.Button{ID: id, Label: c.Label}) {
			count, _ := strconv.ParseUint(was, 10, 64) // checked when the file was read
			value = strconv.FormatUint(count+1, 10)
		}
		col.Gap(10)
	}
	if value == was {
		return
	}
	if next, err := c.Set(p.Scenario, value); err != nil {
		p.Shell.Fail(err)
	} else {
		p.Scenario = next
	}
}

func (p *page) slider(col *ui.Column, id string, c lesson.Control, value string) string {
	const logFrom = 40 // the ratio of its ends from which a slider spreads values by ratio
	slider := ui.Slider{ID: id, Label: c.Label, Min: c.Min, Max: c.Max, Step: c.Step, Unit: c.Unit, Log: c.Min > 0 && c.Max >= logFrom*c.Min}
	usual := float64(scenario.DefaultRing().PointsPerWeight())
	if strings.TrimPrefix(c.Key, scenario.TargetPrefix) == ring.SettingK && c.Min < usual && usual < c.Max {
		slider.Stops = []float64{usual}
	}
	if n, _ := strconv.ParseFloat(value, 64); ui.Slide(p.UI, col, &n, slider) {
		return lesson.FormatNumber(n)
	}
	return value
}

// choice puts its options side by side, or one under another if they do not fit.
func (p *page) choice(col *ui.Column, id string, c lesson.Control, value string) string {
	choice, width := ui.Choice[string]{ID: id, Label: c.Label}, 0.0
	for _, option := range c.Options {
		choice.Options = append(choice.Options, ui.Option[string](option))
		width += p.UI.ButtonWidth(option.Label) - 8
	}
	p.UI.Label(c.Label, col.Next(24), p.UI.Theme.Body())
	if width <= col.W {
		ui.Segments(p.UI, col.Next(p.UI.RowHeight()), &value, choice)
		col.Gap(10)
		return value
	}
	chosen := ""
	for _, option := range c.Options {
		if p.UI.Button(col.Next(p.UI.RowHeight()), ui.Button{ID: id + "." + option.Label, Label: option.Label, On: option.Value == value}) {
			chosen = option.Value
		}
		col.Gap(4)
	}
	col.Gap(6)
	return cmp.Or(chosen, value)
}
