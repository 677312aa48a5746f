package shell_test

import (
	"strings"
	"testing"

	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view/viewtest"
)

func openView(t *testing.T, name string, width float64) (*viewtest.Driver, scenario.Ring) {
	d := viewtest.Open(t, "#n=4&k=3&view="+name+viewtest.Light, width, 900)
	return d, d.Env.Scenario.Ring
}

func paste(d *viewtest.Driver, text string) {
	d.Send(ui.Event{Kind: ui.Paste, Text: text})
	d.Settle()
}

func TestTrafficOpensInReviewAndLeavesTheFleet(t *testing.T) {
	for _, name := range []string{"explore", "review"} {
		d, ring := openView(t, name, 1440)
		d.Drop("top.csv", "url,views\n/a,900\n/b,41\n")
		d.Sees("top.csv", "2 keys", "941 requests")
		paste(d, "/a.png\n/b.png\n/c.png\n")
		d.Sees("pasted", "3 keys")
		if s := d.Env.Scenario; s.Ring != ring || s.Camera.View != "review" {
			t.Errorf("from %s, the scenario became %+v", name, s)
		}
	}
}

func TestAFileOverTheFleetLimitCanOnlyBeKeys(t *testing.T) {
	d, ring := openView(t, "explore", 1440)
	line := strings.Repeat("k", 1<<10) + "\n"
	if d.Drop("big.txt", strings.Repeat(line, fleet.MaxFileBytes>>10)); !viewtest.Matches(d.Message(), "big.txt", "16 MB") {
		t.Errorf("the message is %q", d.Message())
	}
	d.Drop("urls.txt", strings.Repeat("/"+line, fleet.MaxFileBytes>>10))
	if d.Sees("urls.txt", "1 key"); d.Env.Scenario.Ring != ring {
		t.Error("the fleet changed")
	}
}

func TestReviewAsksAboutAListThatCouldBeKeys(t *testing.T) {
	const either = "alpha 5\nbeta 2\n"
	for _, width := range []float64{390, 1440} {
		d, ring := openView(t, "review", width)
		d.Drop("f.txt", either)
		d.CheckLayout()
		if d.Click("open.keys"); d.Env.Scenario.Ring != ring {
			t.Error("the fleet changed")
		}
		if d.Drop("f.txt", "a\nb\na\n"); d.Control("open.servers").Disabled == "" {
			t.Error("a list with a duplicate is offered as servers")
		}
		d.Drop("f.txt", either)
		if d.Click("open.servers"); d.Env.Scenario.Ring == ring {
			t.Error("the fleet did not change")
		}
		if d.Drop("f.txt", "10.0.0.1:80\n"); d.Has("open.keys") {
			t.Error("addresses brought up the question")
		}
	}
}

func TestAnAddressThatIsNoLinkLeavesTheScenario(t *testing.T) {
	d, _ := openView(t, "explore", 1440)
	before := d.Env.Scenario
	for _, address := range []string{"https://example.com/img/cat.png", "https://example.com/#", "https://example.com/a#top", "https://example.com/#page=2"} {
		if paste(d, address); d.Env.Scenario != before || !strings.Contains(d.Message(), "link") {
			t.Errorf("%s gave the message %q", address, d.Message())
		}
	}
	if paste(d, scenario.DefaultBaseURL); d.Env.Scenario != scenario.Welcome() {
		t.Error("the app's own address did not open the welcome scene")
	}
}
