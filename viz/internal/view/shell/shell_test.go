package shell_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
	"time"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/host"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/viewtest"
)

func choose(t *testing.T, d *viewtest.Driver, label string) {
	t.Helper()
	i := slices.IndexFunc(d.Env.UI.Controls, func(c ui.Control) bool { return strings.Contains(c.Label, label) && d.Env.UI.Reachable(c) })
	if i < 0 {
		t.Fatalf("nothing is labelled %q", label)
	}
	d.Click(d.Env.UI.Controls[i].ID)
}

func TestTabVisitsEveryControlOfEveryViewAndThenLeaves(t *testing.T) {
	t.Parallel()
	for _, name := range scenario.Views {
		d := viewtest.Open(t, "#n=4&k=3&view="+name+viewtest.Light, 1024, 640)
		visited := map[string]bool{}
		for d.Press("Tab"); d.Env.UI.Focused() != ""; d.Press("Tab") {
			id := d.Env.UI.Focused()
			if visited[id] {
				t.Fatalf("%s: Tab came back to %s", name, id)
			}
			if visited[id] = true; d.Control(id).Shown.Empty() {
				t.Errorf("%s: %s has the focus out of sight", name, id)
			}
		}
		for _, c := range d.Env.UI.Controls {
			if !c.SkipTab && !visited[c.ID] {
				t.Errorf("%s: Tab never reached %s", name, c.ID)
			}
		}
	}
}

func TestTouchTargetsAreLargeEnough(t *testing.T) {
	for _, name := range scenario.Views {
		d := viewtest.Open(t, "#n=4&k=3&view="+name+viewtest.Light, 390, 844)
		if d.Has("sheet") {
			d.Click("sheet")
		}
		for _, c := range d.Env.UI.Controls {
			if c.Role != ui.RoleText && c.Role != ui.RolePicture && (c.Rect.H < 43.5 || c.Rect.W < 43.5) {
				t.Errorf("%s: %s is %.0f × %.0f", name, c.ID, c.Rect.W, c.Rect.H)
			}
		}
	}
}

func TestAFingerScrollsPastASliderWithoutMovingIt(t *testing.T) {
	d := viewtest.Open(t, "", 390, 844)
	d.Click("sheet")
	at := d.Control("n").Rect.Center()
	d.Drag(at, at.Add(1, -20), at.Add(2, -60))
	if got := d.Control("n").Rect.Center(); d.Env.Scenario.Ring.N != 6 || got.Y > at.Y-40 {
		t.Errorf("N is %d, and the slider went from %v to %v", d.Env.Scenario.Ring.N, at, got)
	}
}

func TestSavedScenariosAndCopiedLinksOpenAgain(t *testing.T) {
	d := viewtest.Open(t, "", 1440, 900)
	d.Press("a", "r", "Ctrl+s", "u")
	edited := d.Env.Scenario
	if d.Host.Clipboard != scenario.DefaultBaseURL+"#"+d.Host.Address {
		t.Errorf("copied %s with the address at %s", d.Host.Clipboard, d.Host.Address)
	}
	for way, open := range map[string]func(){
		"file":    func() { d.Drop("s.json", string(d.Host.Files[scenario.FileName])) },
		"paste":   func() { d.Send(ui.Event{Kind: ui.Paste, Text: d.Host.Clipboard + "\n"}) },
		"address": func() { d.Host.Post(host.Notice{Kind: host.Navigated, Text: d.Host.Clipboard}) },
	} {
		d.Click("presets")
		d.Click("presets.item4")
		open()
		if d.Settle(); d.Env.Scenario != edited {
			t.Errorf("by %s: got %+v", way, d.Env.Scenario)
		}
	}
}

func TestBadFilesLeaveTheScene(t *testing.T) {
	d := viewtest.Open(t, "", 1440, 900)
	for content, want := range map[string]string{"a 1\nb -2\n": "line 2", `{"ringscope": 1, "n": 0}`: "n must", "": "f.txt", "\x89PNG\r\n\x1a\n\x00": "f.txt"} {
		if d.Drop("f.txt", content); !strings.Contains(d.Message(), want) || d.Env.Scenario != scenario.Welcome() {
			t.Errorf("%q gave the message %q", content, d.Message())
		}
	}
}

func TestPoolsAreOfferedAndTheListCanBeEdited(t *testing.T) {
	d := viewtest.Open(t, "", 1440, 900)
	d.Drop("nginx.conf", "upstream a { hash $uri consistent; server 127.0.0.1:1; }\nupstream b { hash $uri consistent; server 127.0.0.1:2 weight=2; }")
	choose(t, d, "b, 1 server")
	d.Press("Escape")
	d.Click("fleet")
	d.Sees("127.0.0.1:2")
	d.Click("fleet.text")
	d.Press("Home", "x", " ", "0", "Enter", "Ctrl+Enter")
	if !strings.Contains(d.Message(), "line") || !d.Has("fleet.text") {
		t.Fatalf("a bad edit gave %q", d.Message())
	}
	d.Press("Backspace", "Backspace", "5", "Enter", "Ctrl+Enter")
	if s := d.Summary(); d.Env.Scenario.Ring.System != "nginx" || s.Generated != 7*160 {
		t.Errorf("the ring is %+v", s)
	}
}

func TestChartsAndTheTableExport(t *testing.T) {
	d := viewtest.Open(t, "", 1440, 900)
	for _, item := range []string{"as CSV", "Export a picture"} {
		d.Click("file")
		choose(t, d, item)
	}
	d.Click("export.circle.svg")
	d.Click("export.line.png")
	var svg struct {
		Texts []string `xml:"svg>text"`
	}
	if err := xml.Unmarshal(d.Host.Files["circle.svg"], &svg); err != nil || !slices.Contains(svg.Texts, d.Env.Scenario.Key) || slices.Contains(svg.Texts, "Unroll") {
		t.Errorf("%v: the SVG's text is %q", err, svg.Texts)
	}
	if !strings.HasPrefix(string(d.Host.Files["line.png"]), "\x89PNG") || strings.Count(string(d.Host.Files["servers.csv"]), "\n") != 7 {
		t.Error("the PNG or the CSV is wrong")
	}
}

func TestHelpListsTheKeys(t *testing.T) {
	for _, width := range []float64{390, 1024} {
		d := viewtest.Open(t, "", width, 640)
		d.Press("?")
		for _, s := range d.Shortcuts() {
			d.Sees(s.Label)
		}
		d.CheckLayout()
		if d.Press("r", "Escape"); d.Env.Scenario != scenario.Welcome() || d.Has("dialog.close") {
			t.Error("a key worked through the dialog, or Escape did not close it")
		}
	}
}

func TestPresenting(t *testing.T) {
	d := viewtest.Open(t, "", 960, 540)
	if d.Press("p", "q"); !d.Host.FullScreen {
		t.Error("it is not full screen")
	}
	for _, c := range []struct{ width, height, pixels, zoom float64 }{{1920, 1080, 1, 2}, {3840, 2160, 1, 4}, {1280, 720, 1, 2}, {1440, 900, 2, 1.5}, {390, 844, 3, 1}} {
		if d.Fit(c.width, c.height, c.pixels); d.Zoom() != c.zoom {
			t.Errorf("%v: the zoom is %g", c, d.Zoom())
		}
	}
	d.Sees("address", "local")
	d.Press("Escape")
	d.Type("key", strings.Repeat("é", 200))
	d.Press("q")
	d.Sees("too large", "QR")
}

func TestWhatAnEnlargedCardCoversTakesNoInput(t *testing.T) {
	d := viewtest.Open(t, "#n=5&k=2&enlarge=line", 390, 844)
	if d.Click("key"); d.Env.UI.Focused() != "key" || d.Has("bend") {
		t.Errorf("the tap went to %q", d.Env.UI.Focused())
	}
}

func TestUndoGetsPastALessonsOwnScene(t *testing.T) {
	d := viewtest.Open(t, "#n=9", 1440, 900)
	d.Send(ui.Event{Kind: ui.Paste, Text: "#view=lessons&lesson=more-points"})
	d.Settle()
	if d.Press("Ctrl+z"); d.Env.Scenario.Ring.N != 9 || d.Env.Scenario.Camera.View != "explore" {
		t.Errorf("undo left %s", d.Env.Scenario.Fragment())
	}
}

func TestADroppedLessonGoesToTheLessons(t *testing.T) {
	d := viewtest.Open(t, "", 1440, 900)
	d.Drop("Mine.Lesson", "\ufefflesson: Mine\r\nnonsense: 1\r\n")
	if d.Sees("line 2"); strings.Contains(d.Text(), "\ufeff") {
		t.Error("the byte-order mark was read as text")
	}
}

func TestALinkCanHideTheControls(t *testing.T) {
	d := viewtest.Open(t, "#n=5&k=2&hide-controls=true", 800, 600)
	if d.CheckLayout(); d.Has("n") || d.Has("copy-link") || d.Has("presets") || !d.Has("circle") {
		t.Error("the controls show, or the picture does not")
	}
}

func TestNoKeyHasTwoMeanings(t *testing.T) {
	for _, name := range scenario.Views {
		meanings := map[string]string{}
		for _, s := range viewtest.Open(t, "#n=4&k=3&view="+name+viewtest.Light, 1024, 640).Shortcuts() {
			for _, chord := range s.Chords {
				if other, taken := meanings[chord]; taken && s.Do != nil {
					t.Errorf("%s: %q is both %q and %q", name, chord, other, s.Label)
				}
				meanings[chord] = s.Label
			}
		}
	}
}

func TestAFlickGlidesOnAndATouchStopsIt(t *testing.T) {
	d := viewtest.Open(t, "#view=migrate&part=rollout&n=4&k=3"+viewtest.Light, 390, 844)
	top := func() float64 {
		return d.Env.UI.Controls[slices.IndexFunc(d.Env.UI.Controls, func(c ui.Control) bool { return c.ID == "play" })].Rect.Y
	}
	touch := func(kind ui.EventKind, y float64) {
		d.Frame(16*time.Millisecond, ui.Event{Kind: kind, At: shape.Pt(100, y), Touch: true})
	}
	wait := func() {
		for range 10 {
			d.Frame(16 * time.Millisecond)
		}
	}
	touch(ui.PointerDown, 600)
	for y := 580.0; y >= 500; y -= 20 {
		touch(ui.PointerMove, y)
	}
	touch(ui.PointerUp, 500)
	released := top()
	if wait(); released-top() < 100 {
		t.Errorf("it glided %.0f px", released-top())
	}
	touch(ui.PointerDown, 400)
	touch(ui.PointerUp, 400)
	stopped, scene := top(), d.Env.Scenario
	if wait(); top() != stopped || d.Env.Scenario != scene {
		t.Errorf("after a touch it went on for %.0f px", stopped-top())
	}
}

func TestAnOnScreenKeyboardCannotPutALineBreakInAKey(t *testing.T) {
	d := viewtest.Open(t, "", 390, 844)
	d.Click("key")
	if d.Send(ui.Event{Kind: ui.TextEdited, Text: "cat\n", Anchor: 4, Caret: 4}); d.Env.Scenario.Key != "cat" {
		t.Errorf("the key is %q", d.Env.Scenario.Key)
	}
}

func TestAPhonesOpenControlsLeaveTheCircleInView(t *testing.T) {
	d := viewtest.Open(t, "", 390, 844)
	d.Click("sheet")
	for _, c := range d.Env.UI.Controls {
		if (c.ID == "circle" || strings.HasPrefix(c.ID, "tile.")) && c.Shown.H < c.Rect.H-0.5 {
			t.Errorf("%s shows %.0f of its %.0f px", c.ID, c.Shown.H, c.Rect.H)
		}
	}
	d.CheckLayout()
}

func TestEachTypedValueIsAStepToUndoEvenWhileItsFieldKeepsTheFocus(t *testing.T) {
	d := viewtest.Open(t, "", 1440, 900)
	d.Click("k.field")
	d.Press("9", "Enter", "7", "Enter")
	d.Click("key")
	d.Press("x")
	for _, want := range []int{7, 9, 4} {
		if d.Click("undo"); d.Env.Scenario.Ring.PointsPerWeight() != want || d.Env.Scenario.Key != scenario.Welcome().Key {
			t.Fatalf("undo left k = %d and the key %q, want k = %d", d.Env.Scenario.Ring.PointsPerWeight(), d.Env.Scenario.Key, want)
		}
	}
}

func TestLeavingAPresetDoesNotMoveTheSliderBeingDragged(t *testing.T) {
	for name, ids := range map[string][2]string{"curves": {"curves.post", "k"}, "memory": {"memory.post", "memory.cut"}} {
		d := viewtest.Open(t, "#n=3&k=2&view="+name+viewtest.Light, 1440, 900)
		d.Send(ui.Event{Kind: ui.Activate, Text: ids[0]})
		d.Send()
		was := d.Control(ids[1]).Rect
		d.Send(ui.Event{Kind: ui.PointerDown, At: was.Center()})
		d.Send(ui.Event{Kind: ui.PointerMove, At: was.Center().Add(-60, 0)})
		if is := d.Control(ids[1]).Rect; is != was || d.Env.Scenario.Ring.N != 2048 {
			t.Errorf("%s: the slider went from %v to %v, with %d servers", name, was, is, d.Env.Scenario.Ring.N)
		}
	}
}
