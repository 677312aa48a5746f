package shell_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/viewtest"
)

// openNamed starts the app on four named servers.
func openNamed(t *testing.T) *viewtest.Driver {
	t.Helper()
	d := viewtest.Open(t, "", 1440, 1100)
	d.Send(ui.Event{Kind: ui.Paste, Text: "ant 1\nbee 2\ncat 1\ndog 3\n"})
	d.Settle()
	if d.Has("dialog.close") {
		d.Press("Escape")
	}
	return d
}

// typeInto replaces the text of a field, and leaves it being edited.
func typeInto(d *viewtest.Driver, id, text string) {
	d.Click(id)
	d.Press(append([]string{"Ctrl+a"}, strings.Split(text, "")...)...)
}

func doubleClick(d *viewtest.Driver, control ui.Control, x float64) {
	at := control.Rect.Center()
	at.X = control.Rect.X + x
	for range 2 {
		d.Send(ui.Event{Kind: ui.PointerDown, At: at})
		d.Send(ui.Event{Kind: ui.PointerUp, At: at})
	}
	d.Settle()
}

func chooseSystem(d *viewtest.Driver, system ring.System) {
	d.Click("system")
	d.Click(fmt.Sprint("system.item", slices.IndexFunc(ring.Systems(), func(info ring.SystemInfo) bool { return info.System == system })))
}

// servers lists each server's letter, name and weight.
func servers(d *viewtest.Driver) string {
	var list []string
	for i, s := range d.Env.Roster().All() {
		list = append(list, fmt.Sprint(d.Env.Roster().Tag(i), " ", s.Name, " ", s.Weight))
	}
	return strings.Join(list, ", ")
}

func TestATypedValueAndTheNextActionAreTwoSteps(t *testing.T) {
	for field, text := range map[string]string{"key": "user:42", "k.field": "9"} {
		for name, act := range map[string]func(d *viewtest.Driver){
			"click":         func(d *viewtest.Driver) { d.Click("server.1.down") },
			"drag":          func(d *viewtest.Driver) { at := d.Control("n").Rect.Center(); d.Drag(at, at.Add(-30, 0)) },
			"screen reader": func(d *viewtest.Driver) { d.Send(ui.Event{Kind: ui.Activate, Text: "add"}) },
		} {
			d := viewtest.Open(t, "", 1440, 1100)
			typeInto(d, field, text)
			act(d)
			d.Click("undo")
			if d.Control(field).Value != text || d.Env.Scenario.Ring.N != 6 || d.Env.Scenario.Ring.Fleet != "" {
				t.Errorf("%s, %s: one undo left %s", field, name, d.Env.Fragment())
			}
			if d.Click("undo"); d.Env.Scenario.Ring != scenario.Welcome().Ring || d.Env.Scenario.Key != scenario.Welcome().Key {
				t.Errorf("%s, %s: two undos left %s", field, name, d.Env.Fragment())
			}
		}
	}
}

func TestActionsUseTheValueBeingTyped(t *testing.T) {
	d := viewtest.Open(t, "", 1440, 900)
	typeInto(d, "k.field", "9")
	d.Press("Ctrl+s")
	if s, err := scenario.ParseFile(string(d.Host.Files[scenario.FileName])); err != nil || s.Ring.PointsPerWeight() != 9 {
		t.Errorf("%v: saved k = %d", err, s.Ring.PointsPerWeight())
	}
	typeInto(d, "k.field", "11")
	if d.Send(ui.Event{Kind: ui.Activate, Text: "copy-link"}); !strings.Contains(d.Host.Clipboard, "&k=11&") {
		t.Errorf("copied %s", d.Host.Clipboard)
	}
	typeInto(d, "k.field", "12")
	if d.Press("Ctrl+z"); d.Env.Scenario.Ring.PointsPerWeight() != 11 || d.Env.UI.Editing().Text != "11" {
		t.Errorf("undo left k = %d and the text %q", d.Env.Scenario.Ring.PointsPerWeight(), d.Env.UI.Editing().Text)
	}
}

func TestARefusedValueStopsTheAction(t *testing.T) {
	d := viewtest.Open(t, "", 1440, 900)
	for _, act := range []func(){func() { d.Press("Ctrl+s") }, func() { d.Click("copy-link") }} {
		typeInto(d, "k.field", "many")
		if act(); len(d.Host.Files) > 0 || d.Host.Clipboard != "" || !strings.Contains(d.Message(), "many") {
			t.Errorf("saved %d files, copied %q and said %q", len(d.Host.Files), d.Host.Clipboard, d.Message())
		}
	}
}

func TestCustomWeightsStartFromThoseOnScreen(t *testing.T) {
	for link, field := range map[string]string{"#n=8&k=4&weights=tiers": "heavy-weight.field", "#n=8&k=4&weight=5": "weight.field"} {
		d := viewtest.Open(t, link, 1440, 1300)
		d.Click("server.7.down")
		d.Type(field, "7")
		want := servers(d)
		if d.Click("weights.Custom"); servers(d) != want {
			t.Errorf("%s became %s", want, servers(d))
		}
	}
	d := openNamed(t)
	want := servers(d)
	d.Click("weights.Equal")
	if d.Click("weights.Custom"); servers(d) != want {
		t.Errorf("a fleet's own weights %s came back as %s", want, servers(d))
	}
}

func TestServersCutOffByNComeBack(t *testing.T) {
	for name, change := range map[string]func(d *viewtest.Driver){
		"typed": func(d *viewtest.Driver) { d.Type("n.field", "3"); d.Type("n.field", "4") },
		"stepped": func(d *viewtest.Driver) {
			d.Send(ui.Event{Kind: ui.FocusOn, Text: "n"})
			d.Press("Home", "ArrowRight", "ArrowRight", "ArrowRight")
		},
		"dragged": func(d *viewtest.Driver) {
			track := d.Control("n").Rect
			d.Drag(track.Center(), track.Center().Add(-track.W, 0))
			d.Type("n.field", "4")
		},
		"k between": func(d *viewtest.Driver) { d.Type("n.field", "2"); d.Type("k.field", "7"); d.Type("n.field", "4") },
		"undo between": func(d *viewtest.Driver) {
			d.Type("n.field", "3")
			d.Type("n.field", "2")
			d.Click("undo")
			d.Type("n.field", "4")
		},
	} {
		d := openNamed(t)
		want := servers(d)
		if change(d); servers(d) != want {
			t.Errorf("%s: the servers are %s", name, servers(d))
		}
	}
	d := openNamed(t)
	d.Type("n.field", "2")
	d.Type("server.0.weight", "5")
	if d.Type("n.field", "3"); servers(d) != "A ant 5, B bee 2, C cat 1" {
		t.Errorf("after an edit, the servers are %s", servers(d))
	}
	d.Click("presets")
	d.Click("presets.item0")
	if d.Type("n.field", "7"); d.Env.Scenario.Ring.Fleet != "" {
		t.Errorf("another fleet grew to %s", servers(d))
	}
}

func TestSettingsComeBackWithTheirSystem(t *testing.T) {
	d := viewtest.Open(t, "#n=4&k=7&bits=12&seed=5", 1440, 900)
	want := d.Env.Scenario.Ring
	for _, route := range [][]ring.System{{ring.Nginx}, {ring.Nginx, ring.PingoraV2}} {
		for _, system := range append(route, ring.Ideal) {
			chooseSystem(d, system)
		}
		if d.Env.Scenario.Ring != want {
			t.Errorf("by way of %v: %s", route, d.Env.Fragment())
		}
	}
	chooseSystem(d, ring.PingoraV2)
	d.Type("k.field", "160")
	if chooseSystem(d, ring.Ideal); d.Env.Scenario.Ring != want.WithNumber(ring.SettingK, 160) {
		t.Errorf("a later k was lost: %s", d.Env.Fragment())
	}
}

func TestNamedServersKeepTheirLettersAndColors(t *testing.T) {
	d := openNamed(t)
	color := d.Env.Palette().Own(3)
	doubleClick(d, d.Control("server.0.remove"), 10)
	const want = "B bee 2, C cat 1, D dog 3"
	if servers(d) != want || d.Env.Palette().Own(2) != color {
		t.Fatalf("the servers are %s", servers(d))
	}
	d.Click("server.0.remove")
	if d.Click("undo"); servers(d) != want {
		t.Errorf("after undo, the servers are %s", servers(d))
	}
	d.Click("fleet")
	d.Send(ui.Event{Kind: ui.Paste, Text: "cat 1\ndog 3\neel 1\n"})
	if d.Click("fleet.use"); servers(d) != "C cat 1, D dog 3, A eel 1" || d.Env.Palette().Own(1) != color {
		t.Errorf("after an edit as text, the servers are %s", servers(d))
	}
}

func TestFieldsSelectWords(t *testing.T) {
	d := viewtest.Open(t, "#n=3&k=2&key=images/cat.png", 1440, 900)
	doubleClick(d, d.Control("key"), 20)
	if d.Press("x"); d.Env.Scenario.Key != "x/cat.png" {
		t.Errorf("the key is %q", d.Env.Scenario.Key)
	}
	if d.Press("End", "Ctrl+ArrowLeft", "Ctrl+Backspace"); d.Env.Scenario.Key != "x/png" {
		t.Errorf("the key is %q", d.Env.Scenario.Key)
	}
}
