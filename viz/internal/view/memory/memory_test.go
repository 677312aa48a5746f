package memory_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/viewtest"
)

const link = "#v=1&view=memory"

func open(t testing.TB, keys string) *viewtest.Driver {
	t.Helper()
	return viewtest.Open(t, link+keys, 1440, 900)
}

func TestBytesOfAPoint(t *testing.T) {
	d := open(t, "")
	d.Shows("bytes.plain", "8 B", "4", "4", "0")
	d.Shows("bytes.padded", "8 B", "4", "2", "2")
	d.Shows("bytes.packed", "6 B", "4", "2", "0")
	d.Shows("bytes.compact", "4.06 B", "3", "1", "0", "8 bits")
	d.Sees("0xE978502F", "91")
	d.Sees("E9 78 50 2F 00 00 00 5B")

	d.Click("bytes.compact")
	d.Shows("waterfall.Ring", "128 kB", "−49.2%")
}

func TestWideHashesAndRealSystemsCostMore(t *testing.T) {
	d := open(t, "&bits=64")
	d.Shows("bytes.plain", "16 B")
	d.Shows("waterfall.Point", "16 B", "−37.5%")

	d = open(t, "&system=nginx")
	d.Shows("bytes.native", "16 B")
	d.Shows("waterfall.Ring", "256 kB", "−62.5%", " 0%")
	d.Sees("no point")
}

func TestWaterfallFollowsTheControls(t *testing.T) {
	d := open(t, "&memory-features=0")
	d.Sees("−25%", "−90%", "−92.5%")
	d.Type("memory.cut.field", "50")
	d.Type("memory.processes.field", "20,000")
	d.Shows("waterfall.Fleet", "20,000", "assumed", "2.56 GB", "−25%", "−50%", "960 MB", "−62.5%")
	d.Shows("tile.Saved in the fleet", "1.6 GB")
}

func TestEveryFigureGivesTheCutThatIsMade(t *testing.T) {
	for keys, cut := range map[string]string{"&k=4": "75%", "&k=3": "66.7%", "&k=160": "90%", "&system=nginx&weight=2": "50%", "&system=envoy": "81.8%"} {
		d := open(t, keys)
		d.Shows("lead", cut, "fewer points")
		d.Shows("waterfall.Ring", "−"+cut, "fewer points")
		percent, _ := strconv.ParseFloat(strings.TrimSuffix(cut, "%"), 64)
		d.Shows("memory.cut.field", fmt.Sprintf("%.0f%%", percent))
		if cut != "90%" && viewtest.Matches(d.Text(), "90%") {
			t.Errorf("%s shows 90%% beside a cut of %s", keys, cut)
		}
	}
	if open(t, "&k=1").Has("memory.cut") {
		t.Error("a cut is offered where none can be made")
	}
}

func TestArrowKeysStepThroughThePossibleCuts(t *testing.T) {
	d := open(t, "&k=4")
	d.Send(ui.Event{Kind: ui.FocusOn, Text: "memory.cut"})
	for _, step := range [][2]string{{"ArrowLeft", "50%"}, {"ArrowLeft", "25%"}, {"ArrowLeft", "0%"}, {"ArrowRight", "25%"}} {
		d.Press(step[0])
		d.Shows("memory.cut.field", step[1])
	}
}

func TestSurprisingFiguresAreExplained(t *testing.T) {
	open(t, "&memory-features=5").Sees("is the CV")
	open(t, "&system=pingora-v2").Sees("v1's point")
	d := viewtest.Open(t, link+"&n=64&k=2000&bits=16", 1920, 1080)
	d.Shows("tile.Imbalance (CV)", "ties")
}

func TestEachFeatureDoublesTheRings(t *testing.T) {
	d := open(t, "&memory-features=0&memory-feature-share=90")
	for features := range 9 {
		d.Type("memory.features.field", fmt.Sprint(features))
		if got, want := d.Control("features.rings").Label, format.Plural(1<<features, "ring"); got != want {
			t.Errorf("%d features make %s, want %s", features, got, want)
		}
	}
}

func TestThePresetReachesThePostAndOwnsUpToItsAssumptions(t *testing.T) {
	d := open(t, "")
	at := d.Control("memory.post").Rect.Center()
	d.Send(ui.Event{Kind: ui.PointerDown, At: at}, ui.Event{Kind: ui.PointerUp, At: at})
	// The figures come long before the sweeps end, so this does not settle.
	d.WaitUntil(time.Millisecond, func() bool { return d.Idle() || viewtest.Matches(d.Text(), "6.03 GB") })
	d.Sees("6.03 GB", "452 MB")
	d.Sees("18,000 processes", "100 TB")
	d.Sees("≈0.316%", "≈1.01%")
	d.Sees("assum", "2,048 servers", "625")
	d.Sees("32 rings", "assumed")
	d.Sees("18,000 processes", "assumed")
	d.CheckLayout()
}

func TestARingOpensInExploreWithTheSameCV(t *testing.T) {
	for name, pick := range map[string]func(d *viewtest.Driver){
		"pointer": func(d *viewtest.Driver) {
			grid := d.Control("features.rings").Rect
			d.ClickAt(grid.Column(1, 4, 0).Row(1, 2, 0).Center())
			d.Click("features.open")
		},
		"keyboard": func(d *viewtest.Driver) {
			d.Send(ui.Event{Kind: ui.FocusOn, Text: "features.rings"})
			d.Press("ArrowRight", "ArrowDown", "ArrowDown", "Enter")
		},
		"table": func(d *viewtest.Driver) {
			d.Press("t")
			d.Click("features.row.αβ")
			d.Press("ArrowDown", "ArrowDown", "Enter")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t, "")
			whole := d.Env.Scenario.Ring
			pick(d)
			if s := d.Env.Scenario; s.Camera.View != "explore" || s.Ring.N != 36 {
				t.Fatalf("%s shows %d servers", s.Camera.View, s.Ring.N)
			}
			inExplore := format.Percent(d.Env.Shown.Stats.CV)
			d.Press("Ctrl+z")
			if s := d.Env.Scenario; s.Camera.View != "memory" || s.Ring != whole {
				t.Fatalf("undo led to %s with %d servers", s.Camera.View, s.Ring.N)
			}
			d.Shows("features.rings", "α + γ", "36", "5.76k", "46.1 kB", "3.46 kB", inExplore)
		})
	}
}

func TestTheRingAfterTheCutOpensToo(t *testing.T) {
	d := open(t, "&system=pingora-v1")
	d.Click("features.side.After")
	d.Click("features.open")
	if r := d.Env.Scenario.Ring; r.System != "pingora-v2" || r.PointsPerWeight() != 16 || r.N != 100 {
		t.Errorf("opened %+v", r)
	}
}

func TestTheCutOpensInMigrate(t *testing.T) {
	d := open(t, "&n=4")
	d.Click("memory.migrate")
	if s := d.Env.Scenario; s.Camera.View != "migrate" || s.Ring.PointsPerWeight() != 160 || s.Target().PointsPerWeight() != 16 {
		t.Errorf("%s goes from k = %d to %d", s.Camera.View, s.Ring.PointsPerWeight(), s.Target().PointsPerWeight())
	}
}

func TestPredictionsAreMarkedUntilTheBudgetIsRaised(t *testing.T) {
	d := open(t, "&k=4000&memory-budget=1&memory-ring=1")
	d.Shows("features.rings", "CV ≈")
	d.Sees("≈ predicted")
	d.Click("features.measure")
	if regexp.MustCompile(`≈\d`).MatchString(d.Text()) || d.Has("features.measure") {
		t.Errorf("predictions remain with a budget of %d million", d.Env.Scenario.Memory.BudgetMillions)
	}
}

const featuredFleet = "name,features\na,video\nb,video|pci\nc,\nd,images\n"

func TestAFleetsOwnFeaturesAreNotAssumed(t *testing.T) {
	d := open(t, "")
	d.Drop("fleet.csv", featuredFleet)
	d.Sees("α video β pci γ images")
	d.Shows("tile.Rings per process", "5", "3 features")
	if d.Has("memory.features") {
		t.Error("the rule's slider is offered")
	}
	d.Env.Scenario.Memory.Picked = 0b101
	d.Send(ui.Event{Kind: ui.FocusOn, Text: "features.rings"})
	d.Press("Enter")
	d.Shows("features.rings", "video + images", "no server")
	if d.Control("features.open").Disabled == "" {
		t.Error("a ring that does not exist can be opened")
	}
}

func TestModuloHasNothingToStore(t *testing.T) {
	d := open(t, "&system=modulo")
	d.Sees("no points")
	d.CheckLayout()
}

func TestLayout(t *testing.T) {
	t.Parallel()
	var longNames strings.Builder
	longNames.WriteString("name,features\n")
	for i := range 16 {
		fmt.Fprintf(&longNames, "s%d,a-feature-with-a-very-long-name-%d|a-feature-with-a-very-long-name-%d\n", i, i%8, i/2)
	}
	scenes := []string{
		"&n=1&k=1", "&n=3&memory-features=1", "&memory-features=5&system=ketama", "&memory-features=6&bits=4&memory-after=compact",
		"&n=2048&k=10&memory-features=8&bits=64&memory-list=true", "&n=65536&k=1&memory-features=2&memory-processes=1000000",
		"&k=1000000&weight=1000&memory-features=7&bits=64&memory-processes=1000000", "&memory-before=packed&memory-after=native&system=envoy", "",
	}
	for _, keys := range scenes {
		t.Run(keys, func(t *testing.T) {
			t.Parallel()
			d := open(t, keys)
			if keys == "" {
				d.Drop("fleet.csv", longNames.String())
				d.Frame(time.Minute) // the message passes
			}
			for _, size := range [][2]float64{{1440, 900}, {1920, 1080}, {1024, 640}, {844, 390}, {768, 1024}, {390, 844}, {360, 520}, {360, 2400}} {
				d.Screen.W, d.Screen.H, d.Env.UI.Touch = size[0], size[1], size[0] < 900
				for _, card := range []string{"", "bytes", "features", "waterfall"} {
					d.Env.Scenario.Camera.Enlarged = card
					d.Send(ui.Event{Kind: ui.FocusOn})
					d.Settle()
					d.LongNames = d.Env.Scenario.Ring.Fleet != ""
					d.CheckLayout()
					if shapes := len(d.Env.UI.Shapes); shapes > 4000 {
						t.Errorf("%v: %d shapes", size, shapes)
					}
				}
			}
		})
	}
}

func TestNewRingsComeOutOfTheOldOnes(t *testing.T) {
	d := open(t, "&memory-features=0&memory-feature-share=100")
	sizes := func() (at []shape.Point) {
		for _, s := range d.Env.UI.Shapes {
			if s.Text == "128 kB" && d.Control("features.rings").Rect.Contains(s.Rect.Center()) {
				at = append(at, s.Rect.Center())
			}
		}
		return at
	}
	d.Env.Scenario.Memory.Features.Count = 1
	d.Send(ui.Event{Kind: ui.FocusOn})
	d.WaitUntil(0, d.Idle)
	d.Frame(10 * time.Millisecond)
	early := sizes()
	d.Settle()
	late := sizes()
	if len(early) != 2 || len(late) != 2 || early[0].Distance(early[1]) > late[0].Distance(late[1])/2 {
		t.Errorf("the rings went from %v to %v", early, late)
	}
}

func TestNothingRedrawsWhenIdle(t *testing.T) {
	if open(t, "").Frame(time.Second) {
		t.Error("an idle view asked for a frame")
	}
}

func BenchmarkMemoryPass(b *testing.B) {
	for _, keys := range []string{"&memory-features=3", "&memory-features=5", "&n=65536&k=1&memory-features=8", "&memory-features=8&enlarge=features"} {
		b.Run(keys, func(b *testing.B) {
			d := open(b, keys)
			for b.Loop() {
				d.Env.UI.Redraw()
				d.Frame(time.Millisecond)
			}
			b.ReportMetric(float64(len(d.Env.UI.Shapes)), "shapes")
		})
	}
}
