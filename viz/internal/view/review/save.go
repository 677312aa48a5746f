package review

import (
	"ringscope/viz/internal/compute"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// A saver writes the report of the scenario as it was when the user asked for it.
type saver struct {
	job    compute.Report
	busy   bool
	report compute.Slot[compute.Report, compute.Written]
}

func (s *saver) controls(e *view.Env, col *ui.Column, keys compute.KeyFile) {
	row := col.Next(e.RowHeight() + 2)
	for i, format := range []compute.ReportFormat{compute.HTML, compute.Markdown} {
		button := ui.Button{ID: "report." + string(format), Label: [...]string{"Save HTML", "Save Markdown"}[i], Primary: i == 0}
		if s.busy && s.job.Format == format {
			button.Label = "Writing…"
		}
		if e.Button(row.Column(i, 2, 8), button) {
			*s = saver{busy: true, job: compute.Report{Scenario: e.Scenario, Link: e.Link(), Format: format, Keys: keys}}
			e.Redraw()
		}
	}
	col.Gap(8)
	note := "One file, with the verdict, the charts and the link that reproduces it."
	if keys.Name != "" {
		note += " It names the hottest keys."
	}
	e.Prose(col, note, e.Theme.Small())
}

func (s *saver) poll(e *view.Env) {
	if !s.busy {
		return
	}
	if view.Await(e, &s.report, s.job); !s.report.Fresh() {
		return
	}
	if s.report.Err != nil {
		e.Fail(s.report.Err)
	} else {
		e.Save("review."+string(s.job.Format), []byte(s.report.Result.Content))
	}
	*s = saver{}
	e.Redraw()
}
