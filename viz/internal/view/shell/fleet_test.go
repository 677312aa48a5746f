package shell_test

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"ringscope/viz/internal/documents"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/job"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/shell"
	"ringscope/viz/internal/view/viewtest"
)

func TestTheFleetDialogKeepsItsEdits(t *testing.T) {
	d := openNamed(t)
	d.Click("fleet")
	d.Click("fleet.text")
	d.Press("e", "e", "l", " ", "4")
	if d.ClickAt(shape.Pt(5, 500)); !d.Has("fleet.text") {
		t.Fatal("a click outside closed it")
	}
	d.Press("Escape")
	d.Type("k.field", "5")
	d.Click("fleet")
	if d.Click("fleet.use"); !strings.HasSuffix(servers(d), "E eel 4") {
		t.Errorf("the servers are %s", servers(d))
	}
	d.Press("Escape", "Ctrl+z")
	d.Click("fleet")
	if d.ClickAt(shape.Pt(5, 500)); d.Has("fleet.text") {
		t.Error("with no edits, a click outside did not close it")
	}
}

func TestTheFleetDialogUndoes(t *testing.T) {
	d := openNamed(t)
	d.Click("fleet")
	d.Send(ui.Event{Kind: ui.Paste, Text: "fox 1\n"})
	d.Click("fleet.text")
	d.Press("e", "e", "l", "Ctrl+a", "Delete", "Ctrl+z")
	for _, step := range [][2]string{{"", "fox 1\neel"}, {"Ctrl+z", "fox 1\n"}, {"Ctrl+y", "fox 1\neel"}, {"Ctrl+z", "fox 1\n"}} {
		if d.Press(step[0]); d.Env.UI.Editing().Text != step[1] {
			t.Fatalf("after %q the text is %q, want %q", step[0], d.Env.UI.Editing().Text, step[1])
		}
	}
	d.Click("fleet.undo")
	if d.Sees("bee", "2"); d.Control("fleet.undo").Disabled == "" {
		t.Error("the list itself can be undone")
	}
}

func TestTheFleetDialogSaysThatTheReadersFailed(t *testing.T) {
	d := viewtest.Open(t, "", 390, 844)
	var online atomic.Bool
	handler := result.NewHandler(documents.All{})
	d.App = shell.New(d.Host, func(deliver func(job.Message)) job.Runner {
		return job.NewLocal(deliver, func(task job.Task, j any) (any, error) {
			if _, isList := j.(result.FleetText); isList && !online.Load() {
				return nil, errors.New("the download failed")
			}
			return handler(task, j)
		})
	}, scenario.Welcome())
	d.OpenFleet()
	d.Settle()
	d.Sees("download failed")
	d.CheckLayout()
	online.Store(true)
	d.Click("fleet.retry")
	if d.Click("fleet.text"); !strings.Contains(d.Env.UI.Editing().Text, scenario.GeneratedName(5)) || strings.Contains(d.Text(), "download failed") {
		t.Errorf("after another try, the list is %q", d.Env.UI.Editing().Text)
	}
}
