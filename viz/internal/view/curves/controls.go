package curves

import (
	"slices"
	"strconv"

	"ringscope/ring/theory"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// otherCurveColor returns the color of the i-th other curve, counting sizes before
// widths. Colors close to those of the theory lines are used last.
func otherCurveColor(e *view.Env, i int) shape.Color {
	return e.UI.Theme.Servers[[...]int{1, 3, 7, 0, 6, 4, 5, 2}[i]]
}

func otherCurveControls(e *view.Env, col *ui.Column) {
	c := &e.Scenario.Curves
	e.UI.Heading(col, "Compare with other curves")
	otherCurveRow(e, col, "overlay-n", "servers", &c.OtherSizes, 4, 100, 2048, 65536)
	otherCurveRow(e, col, "overlay-bits", "bits", &c.OtherWidths, 16, 24, 32, 64)
}

// otherCurveRow adds a button for each number in set, and fills the row with offered numbers.
func otherCurveRow(e *view.Env, col *ui.Column, id, unit string, set *scenario.NumberSet, offered ...int) {
	chosen := set.List()
	shown := slices.Clone(chosen)
	for _, n := range offered {
		if len(shown) < scenario.MaxOtherCurves && !slices.Contains(shown, n) {
			shown = append(shown, n)
		}
	}
	slices.Sort(shown)
	e.UI.Label("Number of "+unit, col.Next(24), e.UI.Theme.Body())
	row := col.Next(e.UI.RowHeight())
	for i, n := range shown {
		button := ui.Button{ID: id + "." + strconv.Itoa(n), Label: format.Count(n), Tip: "A curve for " + format.Count(n) + " " + unit, On: slices.Contains(chosen, n)}
		if e.UI.Button(row.Column(i, len(shown), 4), button) {
			*set = set.Toggled(n)
		}
	}
	col.Gap(8)
}

func budgetControl(e *view.Env, col *ui.Column) {
	e.UI.Heading(col, "Measuring")
	ui.Slide(e.UI, col, &e.Scenario.Curves.Budget, ui.Slider{
		ID: "curves-budget", Label: "Points (millions)", Min: 1, Max: scenario.MaxBudget, Log: true,
		Stops: []float64{100}, Ticks: []float64{1, 100, scenario.MaxBudget},
	})
	e.UI.Prose(col, "A higher limit measures larger rings for the dots and the trials, and takes longer.", e.UI.Theme.Small())
}

// postPresetButton loads the ring from Cloudflare's post, where more points raised the error.
func postPresetButton(e *view.Env, col *ui.Column) {
	button := ui.Button{
		ID: "curves.post", Label: "Cloudflare's post: 2,048 × 100,000", On: e.Scenario.Ring == scenario.FullScale.Ring,
		Tip: "The post's 2,048 servers of 100,000 points, on Pingora v2, whose fixed tie order makes the error rise",
	}
	if e.UI.Button(col.Next(e.UI.RowHeight()), button) {
		e.Scenario = e.Scenario.With(scenario.FullScale)
	}
	col.Gap(6)
	if e.AtRest.Ring == scenario.FullScale.Ring { // removing the text during a drag would move the slider
		e.UI.Prose(col, "This is the post's old ring size on Pingora v2, whose fixed tie order makes the error rise. Memory starts from v1, which has no rise. "+
			"Without collisions, the last 90,000 points lower the CV by only "+format.Digits(100*(theory.CV(2048, 1e4)-theory.CV(2048, 1e5)), 1)+" of a percentage point.", e.UI.Theme.Small())
		col.Gap(6)
	}
}
