package migrate

import (
	"fmt"
	"strconv"
	"strings"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// stageCells are the columns of a row in the table of stages.
type stageCells struct{ number, sites, share, hold, remove shape.Rect }

func cellsOf(e *view.Env, row shape.Rect) (c stageCells) {
	c.number, c.remove = row.CutLeft(e.UI.RowHeight()-6), row.CutRight(e.UI.RowHeight()-6)
	c.hold, c.share = row.CutRight(62).Inset(1, 1), row.CutRight(64).Inset(1, 1)
	c.sites = row.Inset(1, 1)
	return c
}

// stageControls edits the chosen plan. An edit to a standard plan makes it the custom one.
func (v *View) stageControls(e *view.Env, col *ui.Column) {
	t, p := e.UI.Theme, currentPlan(e)
	head := cellsOf(e, col.Next(20))
	e.UI.Text("Data centers", shape.Pt(head.number.X+4, head.sites.Center().Y), t.Small())
	e.UI.Label("Share", head.share.Inset(6, 0), t.Small().RightAligned())
	e.UI.Label("Hold", head.hold.Inset(6, 0), t.Small().RightAligned())
	for i := range p.Len() {
		v.stageRow(e, col.Next(e.UI.RowHeight()), p, i)
	}
	col.Gap(8)
	for i, stage := range p.Slots[:p.Len()] {
		// A link, or fewer data centers, can leave a stage with one that does not exist.
		if site, found := stage.Sites.FirstMissing(e.Scenario.Migrate.Workload.Sites); found {
			e.UI.Prose(col, fmt.Sprintf("Stage %d names data center %d, which does not exist. The simulation leaves it out.", i+1, site+1), t.Small().In(t.Warning))
			col.Gap(8)
			break
		}
	}
	add := ui.Button{ID: "stage.add", Label: "Add a stage"}
	if p.Len() == rollout.MaxStages {
		add.Disabled = fmt.Sprintf("A plan has at most %d stages", rollout.MaxStages)
	}
	if e.UI.Button(col.Next(e.UI.RowHeight()), add) {
		// Insert a copy of the current stage after it. Before the first stage, copy the last.
		at, stage := p.StageAt(currentSecond(e))+1, rollout.Stage{Routing: rollout.Routing{Sites: rollout.AllSites, Share: rollout.Buckets}, Hold: rollout.DefaultHold}
		if at == 0 {
			at = p.Len()
		}
		if at > 0 {
			stage = p.Slots[at-1]
		}
		usePlan(e)(p.Insert(at, stage))
	}
	col.Gap(10)
	e.UI.Prose(col, "For the data centers, type all, none, or numbers and ranges such as 1-4, 7. A data center that joins takes the stage's whole share at once. "+
		"A new stage follows the current one. v1 is retired when the last hold ends, if nothing uses it.", t.Small())
}

// usePlan returns a function that makes an edited plan the custom one, or shows why not.
func usePlan(e *view.Env) func(p rollout.Plan, err error) {
	return func(p rollout.Plan, err error) {
		if err != nil {
			e.Shell.Fail(err)
			return
		}
		e.Scenario.Migrate = e.Scenario.Migrate.WithPlan(p)
	}
}

func (v *View) stageRow(e *view.Env, row shape.Rect, p rollout.Plan, i int) {
	number := strconv.Itoa(i + 1)
	id, name, cells, stage := "stage."+number, "stage "+number, cellsOf(e, row), p.Slots[i]
	current := p.StageAt(currentSecond(e)) == i
	if e.UI.Button(cells.number.Inset(0, 1), ui.Button{ID: id, Label: "Go to " + name, Icon: ui.Glyph(number), Quiet: true, On: current}) {
		v.player.seek(e, p.StageStart(i))
	}
	if text, changed := e.UI.Field(cells.sites, strings.ReplaceAll(stage.Sites.String(), ".", ", "), ui.Field{ID: id + ".sites", Label: "Data centers of " + name}); changed {
		parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' })
		if sites, err := rollout.ParseSitesAmong(strings.Join(parts, "."), e.Scenario.Migrate.Workload.Sites); err != nil {
			e.Shell.Fail(fmt.Errorf("%s: %w", name, err))
		} else {
			stage.Sites = sites
		}
	}
	stage.Share = int(e.UI.NumberField(cells.share, float64(stage.Share), ui.Slider{Label: "Share of " + name, Max: rollout.Buckets, Unit: "%"}, ui.Field{ID: id + ".share"}))
	stage.Hold = int(e.UI.NumberField(cells.hold, float64(stage.Hold), ui.Slider{Label: "Hold of " + name, Min: 1, Max: rollout.MaxSeconds, Unit: " s"}, ui.Field{ID: id + ".hold"}))
	if stage != p.Slots[i] {
		usePlan(e)(currentPlan(e).Set(i, stage))
	}
	if e.UI.Button(cells.remove.Inset(0, 1), ui.Button{ID: id + ".remove", Label: "Remove " + name, Icon: ui.IconClose, Quiet: true, Once: true}) {
		usePlan(e)(currentPlan(e).Remove(i))
	}
}
