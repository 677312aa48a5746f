package review

import (
	"slices"
	"strings"

	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// A saver writes the report of the scenario as it was when the user asked for it.
type saver struct {
	view.OneTimeJob[result.Report, result.ReportFile]
}

func (s *saver) controls(e *view.Env, col *ui.Column, keys result.KeyFile) {
	row := col.Next(e.UI.RowHeight() + 2)
	for i, format := range []result.ReportFormat{result.HTML, result.Markdown} {
		button := ui.Button{ID: "report." + string(format), Label: [...]string{"Save HTML", "Save Markdown"}[i], Primary: i == 0}
		if s.Busy && s.Job.Format == format {
			button.Label = "Writing…"
		}
		if e.UI.Button(row.Column(i, 2, 8), button) {
			s.Start(e, reportOf(e, format, keys))
		}
	}
	col.Gap(8)
	note := "One file, with the verdict, the charts and the link that reproduces it."
	if keys.Name != "" {
		note += " It names the hottest keys."
	}
	e.UI.Prose(col, note, e.UI.Theme.Small())
}

func reportOf(e *view.Env, format result.ReportFormat, keys result.KeyFile) result.Report {
	from, to := e.SourceOf(e.Scenario.Ring), view.Source{}
	if reviewed := e.Reviewed(); reviewed != e.Scenario.Ring {
		to = e.SourceOf(reviewed)
	}
	return result.Report{
		Scenario: e.Scenario, Link: e.Shell.Link(), Format: format, Keys: keys,
		Source: from.Name, TargetSource: to.Name, Notes: strings.Join(slices.Concat(from.Notes, to.Notes), "\n"),
	}
}

func (s *saver) poll(e *view.Env) {
	if written := s.Finished(e); written != nil {
		e.Shell.Save("review."+string(s.Job.Format), []byte(written.Content))
	}
}
