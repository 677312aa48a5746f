package rollout

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func drawPlan(t *rapid.T) Plan {
	stage := rapid.Custom(func(t *rapid.T) Stage { return Stage{drawRouting(t), rapid.IntRange(1, 100).Draw(t, "hold")} })
	p := must(NewPlan(rapid.SliceOfN(stage, 0, MaxStages-2).Draw(t, "stages")...))
	p.Rollback = rapid.IntRange(0, MaxSeconds).Draw(t, "rollback")
	return p
}

func TestPlanTextRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawPlan(t)
		p.Rollback = 0
		text := p.String()
		if got, err := ParsePlan(text); err != nil || got != p || url.QueryEscape(text) != text {
			t.Fatalf("%s came back as %v, %v", text, got, err)
		}
	})
}

func FuzzParsePlan(f *testing.F) {
	for _, text := range []string{"none", "1-4.7.32_50p_30s", "_~_", Staged(12).String()} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := ParsePlan(text)
		if err != nil {
			return
		}
		if again, err := ParsePlan(p.String()); err != nil || again != p || p.Validate() != nil {
			t.Fatalf("%q gave %v, then %v, %v", text, p, again, err)
		}
	})
}

func TestParseErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "stage 1",
		"all_50p_1s~all_50p":                 `stage 2: "all_50p" is not`,
		"all_101p_1s":                        "traffic share is 101",
		"all_50_1s":                          `traffic share is "50"`,
		"all_50p_0s":                         "hold in seconds is 0",
		"33_50p_1s":                          "data center is 33",
		"4-2_50p_1s":                         "range is 2",
		"all_1p_3000s~all_2p_3000s":          "ends at 6020 s",
		strings.Repeat("1_1p_1s~", 40) + "x": "at most 32 stages",
	} {
		if _, err := ParsePlan(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParsePlan(%q) = %v, want %q", text, err, want)
		}
	}
}

func TestEdits(t *testing.T) {
	p, stage := must(ParsePlan("1_10p_5s~all_100p_9s")).RollBack(30), Stage{Routing{FirstSites(4).Toggle(1), 50}, 7}
	for want, got := range map[string]Plan{
		"1.3-4_50p_7s~all_100p_9s":                      must(p.Set(0, stage)),
		"1_10p_5s~all_100p_9s~1.3-4_50p_7s":             must(p.Insert(2, stage)),
		"all_100p_9s":                                   must(p.Remove(0)),
		"1.3-4_50p_30s":                                 must(p.SetRoutingAt(0, stage.Routing)),
		"1_10p_2s~1.3-4_50p_30s":                        must(must(p.SetRoutingAt(22, Routing{})).SetRoutingAt(22, stage.Routing)),
		"1_10p_5s~all_100p_5s~none_0p_3s~1.3-4_50p_30s": must(p.SetRoutingAt(33, stage.Routing)),
	} {
		if got.String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	if edited := must(p.Remove(0)); edited.Rollback != p.Rollback {
		t.Error("an edit lost the rollback")
	}
	if same, err := p.Remove(2); err == nil || same != p {
		t.Errorf("removing a missing stage gave %v, %v", same, err)
	}
	if same, err := p.Set(0, Stage{}); err == nil || same != p {
		t.Errorf("a stage without a hold gave %v, %v", same, err)
	}
}

func TestPhasesAndSteps(t *testing.T) {
	p := must(ParsePlan("1_10p_5s~1-3_100p_9s"))
	for _, c := range []struct {
		plan          Plan
		second, sites int
		phase         Phase
		next          int
	}{
		{p, 19, 3, Before, 20},
		{p, 20, 3, Rolling, 25},
		{p, 33, 3, Rolling, 34},
		{p, 34, 3, Retired, 299},
		{p, 34, 4, Rolling, 299},
		{p.RollBack(22), 20, 3, Rolling, 22},
		{p.RollBack(22), 40, 3, RolledBack, 299},
		{p.RollBack(50), 40, 3, Retired, 50},
		{p.RollBack(5), 40, 3, Before, 299},
	} {
		if phase, next := c.plan.PhaseAt(c.second, c.sites), c.plan.NextChange(c.second); phase != c.phase || next != c.next {
			t.Errorf("%+v: got %v, next change %d", c, phase, next)
		}
	}
	for second, want := range map[int]int{0: 0, 20: 0, 21: 20, 34: 25, 299: 34, 1000: 299} {
		if got := p.LastChange(second); got != want {
			t.Errorf("LastChange(%d) = %d, want %d", second, got, want)
		}
	}
	for sites := 1; sites <= MaxSites; sites++ {
		if p := Staged(sites); p.Validate() != nil || p.PhaseAt(p.End(), sites) != Retired {
			t.Errorf("Staged(%d) = %v does not finish", sites, p)
		}
	}
}
