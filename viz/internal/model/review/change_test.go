package review

import (
	"strings"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

func TestAFixSaysWhichLimitsItBreaks(t *testing.T) {
	a := assess(t, ringOf("system=nginx&n=40&weight=20"))
	for limits, want := range map[string]string{
		"":                           "of keys move.",
		"max-load=2&max-moved=0.99":  "of keys move.",
		"max-load=1.1":               "That would break the limit of 1.1× on the busiest server.",
		"max-load=1.1&max-moved=0.1": "1.1× on the busiest server and the limit of 10% on keys moved.",
	} {
		f := Judge(a, a, Change{}, must(scenario.ParseLink("#v=1&"+limits)).Review.Limits).Findings[0]
		if !strings.HasSuffix(f.Prediction(), want) || !strings.HasSuffix(f.Cost, "could be saved") {
			t.Errorf("%s: got %q and %q, want %q", limits, f.Cost, f.Prediction(), want)
		}
	}
}

func TestAFixToV2CountsKeysFromV1(t *testing.T) {
	a := assess(t, ringOf("n=10&k=4"))
	if err := a.MovingFrom(must(ring.New(ringOf("n=10").Config()))); err != nil {
		t.Fatal(err)
	}
	near(t, "the part moved by going back to v1", a.Findings[0].Fix.Moved, 0, 1e-9)
}

func TestPointsAreThoseThatTakeMemory(t *testing.T) {
	a := assess(t, ringOf("n=10&bits=12"))
	if a.Points >= 1600 || float64(a.Points)*float64(a.PointBytes) != a.Found.Bytes {
		t.Errorf("%d points at %d B take %v B", a.Points, a.PointBytes, a.Found.Bytes)
	}
}

func TestTheVerdictWeighsTheChangeItself(t *testing.T) {
	before, after := assess(t, ringOf("n=10")), assess(t, ringOf("n=11"))
	peaks := func(strategy scenario.Strategy, planned, atOnce float64) Change {
		return Change{Origin: &Origin{strategy, planned, atOnce, 1.75, planned}}
	}
	for _, c := range []struct {
		change            Change
		headline, summary string
	}{
		{peaks(scenario.Staged, 1.1, 1.7), "No problems found", ""},
		{peaks(scenario.Staged, 1.5, 4.42), "Needs attention: the change has to be staged", "4.42× its normal traffic, against an assumed capacity of 1.75×; the staged plan peaks at 1.50×"},
		{peaks(scenario.AllAtOnce, 4.42, 4.42), "Needs attention: the change has to be staged", "1.75× (simulated)"},
		{peaks(scenario.Staged, 2, 4.42), "Needs attention: the change has to be staged, and even the staged plan overloads the origin", "2.00×"},
		{Change{Description: Description{Ratios: "20, 40 → 1"}}, "Needs attention: the weights' ratios change", "20, 40 → 1"},
	} {
		if v := Judge(before, after, c.change, scenario.Default().Review.Limits); v.Headline != c.headline || !strings.Contains(v.Summary, c.summary) {
			t.Errorf("got %q, %q; want %q, %q", v.Headline, v.Summary, c.headline, c.summary)
		}
	}
}

func TestReweightingIsSpeltOut(t *testing.T) {
	for _, c := range []struct {
		from, to     []int
		text, ratios string
	}{
		{[]int{80, 20, 40, 20}, []int{4, 1, 2, 1}, "4 servers are reweighted (20, 40, 80 → 1, 2, 4)", ""},
		{[]int{20, 40, 80}, []int{1, 1, 1}, "3 servers are reweighted (20, 40, 80 → 1)", "20, 40, 80 → 1"},
		{[]int{1, 1}, []int{1, 3}, "server 10.0.0.1:443 is reweighted (1 → 3)", "1 → 1, 3"},
		{[]int{2, 4, 6, 8, 10, 12}, []int{1, 2, 3, 4, 5, 6}, "6 servers are reweighted (2–12 → 1–6)", ""},
		{[]int{1, 2}, []int{1, 2, 9}, "server 10.0.0.2:443 is added", ""},
	} {
		if got := DescribeChange(weighted(ringOf("n=1"), c.from...), weighted(ringOf("n=1"), c.to...)); got != (Description{c.text, c.ratios}) {
			t.Errorf("%v to %v: got %q", c.from, c.to, got)
		}
	}
}
