package result_test

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/job"
	"ringscope/viz/internal/model/advice"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
)

func curvesRing(t *testing.T, keys string) scenario.Ring {
	t.Helper()
	s, err := scenario.ParseLink("#" + keys)
	if err != nil {
		t.Fatal(err)
	}
	return s.Ring
}

// curvesResult runs a job, and checks that its result survives the way from a worker.
func curvesResult[J result.Job[R], R any](t *testing.T, j J) *R {
	t.Helper()
	got, err := result.Run(t.Context(), j, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	var wire bytes.Buffer
	var back job.Message
	if err := errors.Join(gob.NewEncoder(&wire).Encode(job.Message{Result: got}), gob.NewDecoder(&wire).Decode(&back)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(back.Result, got) {
		t.Errorf("%+v crossed as %+v", got, back.Result)
	}
	return got
}

func curvesStats(t *testing.T, spec scenario.Ring) *ring.Stats {
	t.Helper()
	m, err := result.Run(t.Context(), result.Measure{Ring: spec}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m.Stats
}

func TestRungsAreTheSystemsOwnRings(t *testing.T) {
	for system, same := range map[string]string{
		"ideal": "k=480", "pingora-v2": "k=480", "nginx": "weight=3", "pingora-v1": "weight=3", "envoy": "min-ring-size=9600",
	} {
		const budget = 300_000
		ladder := curvesResult(t, result.MeasureCurve{Ring: curvesRing(t, "n=20&weight=625&system="+system), Budget: budget})
		at := slices.IndexFunc(ladder.Samples, func(r result.CurveSample) bool { return r.Each == 480 })
		want := curvesStats(t, curvesRing(t, "n=20&system="+system+"&"+same))
		if at < 0 || !ladder.Samples[at].Real || ladder.Samples[at].CV != want.CV {
			t.Errorf("%s: no real sample at 480 with CV %g among %+v", system, want.CV, ladder.Samples)
		}
		if ladder.Spent > budget || ladder.Spent < budget/3 {
			t.Errorf("%s spent %d of %d points", system, ladder.Spent, budget)
		}
	}
}

func TestRungsThatASystemCannotPlaceAreStandIns(t *testing.T) {
	for system, firstReal := range map[string]float64{"nginx": 160, "ketama": math.Inf(1), "twemproxy": math.Inf(1), "envoy": 1} {
		samples := curvesResult(t, result.MeasureCurve{Ring: curvesRing(t, "n=10&system="+system), Budget: 50_000}).Samples
		if len(samples) < 6 {
			t.Errorf("%s has %d samples", system, len(samples))
		}
		for _, r := range samples {
			if r.Real != (r.Each >= firstReal) {
				t.Errorf("%s: %+v", system, r)
			}
		}
	}
}

func TestRungsTurnUpOnlyUnderAFixedOrder(t *testing.T) {
	for ties, turns := range map[string]bool{"first": true, "fair": false} {
		spec := curvesRing(t, "n=256&bits=20&ties="+ties)
		outlook := curvesResult(t, result.PredictCurve{Ring: spec, Decades: 7})
		samples := curvesResult(t, result.MeasureCurve{Ring: spec, Budget: 2_000_000}).Samples
		for _, r := range samples {
			want := outlook.CV(r.Each)
			if math.Abs(r.CV/want-1) > 0.2 || r.Trials > 0 && (r.LowCV >= r.HighCV || r.LowCV > 1.05*want || r.HighCV < 0.95*want) {
				t.Errorf("%s: %+v, and theory says %g", ties, r, want)
			}
		}
		if last := len(samples) - 1; samples[last].Each != 3000 || samples[last].CV > samples[last-1].CV != turns || samples[0].Trials != 10 {
			t.Errorf("%s: %+v", ties, samples)
		}
	}
}

func TestAnOverlayIsTheCurveOfThatRing(t *testing.T) {
	got := curvesResult(t, result.PredictCurve{Ring: curvesRing(t, "system=nginx"), Servers: 256, Bits: 20, Decades: 7})
	if cv := got.CV(4000); math.Abs(cv-0.2802) > 0.0001 {
		t.Errorf("256 servers of 4,000 points on 20 bits have CV %g, want 0.2802", cv)
	}
}

func TestRollsFollowTheory(t *testing.T) {
	rolls := curvesResult(t, result.RunTrials{Ring: curvesRing(t, "system=nginx"), Server: "10.0.0.7:443", Budget: 1e8})
	if rolls.Server != 7 || rolls.ServerPoints != 160 || len(rolls.Share.Values) != 100 || len(rolls.Busiest.Values) != 100 {
		t.Fatalf("got %+v", rolls)
	}
	if median := rolls.Busiest.Percentile(0.5); math.Abs(median-1.2) > 0.02 {
		t.Errorf("a CV of %g hides a busiest server of %g, want about 1.2", rolls.CV, median)
	}
	for _, o := range []result.Outcomes{rolls.Share, rolls.Busiest} {
		want := o.Odds.Percentiles
		for i, q := range advice.Percentiles {
			if got := o.Percentile(q); math.Abs(got-want[i]) > (want[2]-want[0])/6 {
				t.Errorf("the %g quantile is %g, and theory says %g", q, got, want[i])
			}
		}
	}
}

func TestARollIsTheIdealRingUnderTheNextSeed(t *testing.T) {
	const keys = "n=12&heavy=25&bits=12"
	for batch, seed := range []string{"6", "106"} {
		want := curvesStats(t, curvesRing(t, keys+"&seed="+seed))
		rolls := curvesResult(t, result.RunTrials{Ring: curvesRing(t, keys+"&seed=5"), Batch: batch, Budget: 2*want.Generated - 1})
		if rolls.Planned != 1 || math.Abs(rolls.Busiest.Values[0]-want.MaxLoad) > 1e-12 || math.Abs(rolls.Share.Values[0]-want.Servers[0].Share) > 1e-12 {
			t.Errorf("batch %d: got %+v, want one roll with busiest %g", batch, rolls, want.MaxLoad)
		}
	}
}

func TestRollsOverBudgetAreOnlyTheory(t *testing.T) {
	rolls := curvesResult(t, result.RunTrials{Ring: curvesRing(t, "system=pingora-v2&n=2048&weight=625"), Budget: 1e8})
	if rolls.Planned != 0 || rolls.Busiest.Values != nil || rolls.Points != 204_800_000 || math.Abs(rolls.CV-0.014123) > 1e-6 {
		t.Errorf("got %+v", rolls)
	}
}

func TestAdviceIsCheckedOnTheActualRing(t *testing.T) {
	target, raised := advice.Target{Goal: scenario.GoalLoad, Limit: 1.4}, 0
	spec := curvesRing(t, "n=20&heavy=25")
	for seed := range 100 {
		spec = spec.WithNumber(ring.SettingSeed, seed)
		c := curvesResult(t, result.Advise{Ring: spec, Target: target, Check: true})
		stats := curvesStats(t, c.Option.Ring)
		if c.Outcome != result.Passed || c.Found != stats.MaxLoad || c.Found > target.Limit || c.Bytes != float64(8*stats.Distinct) {
			t.Fatalf("seed %d: got %+v for a ring whose busiest server has %g", spec.Seed(), c, stats.MaxLoad)
		}
		if c.RaisedFrom > 0 {
			raised++
			if curvesStats(t, c.Option.Control.Apply(spec, c.RaisedFrom)).MaxLoad <= target.Limit {
				t.Errorf("seed %d: k = %d was raised, though it met the limit", spec.Seed(), c.RaisedFrom)
			}
		}
	}
	if raised == 0 || raised > 12 {
		t.Errorf("%d rings of 100 missed the limit, want about 5", raised)
	}
}

func TestAdviceTooLargeToCheckSaysSo(t *testing.T) {
	c := curvesResult(t, result.Advise{
		Ring: curvesRing(t, "n=2048&bits=64"), Target: advice.Target{Goal: scenario.GoalCV, Limit: 0.0015}, Check: true,
	})
	if !c.Met || c.Outcome != result.Unmeasurable {
		t.Errorf("got %+v", c)
	}
}

func TestCurvesJobsStreamAndStop(t *testing.T) {
	spec := curvesRing(t, "n=2048")
	for _, j := range []any{
		result.MeasureCurve{Ring: spec, Budget: 5e9}, result.RunTrials{Ring: spec, Budget: 5e9},
		result.Advise{Ring: spec, Target: advice.Target{Goal: scenario.GoalLoad, Limit: 1.035}, Check: true},
	} {
		var runner *job.Local
		done := make(chan job.Message)
		runner = job.NewLocal(func(m job.Message) {
			if m.Done {
				done <- m
			} else if m.Result != nil {
				runner.Cancel(m.ID)
			}
		}, result.NewHandler(nil))
		runner.Start(1, j)
		if m := <-done; m.Err != context.Canceled.Error() {
			t.Errorf("%T, cancelled at its first early result, ended with %+v", j, m)
		}
	}
}
