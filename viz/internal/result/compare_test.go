package result

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"ringscope/ring"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/model/scenario"
)

func migrationAt(t testing.TB, keys string) scenario.Scenario {
	t.Helper()
	s, err := scenario.ParseLink("#view=migrate&" + keys)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func simulationAt(t testing.TB, keys string) Simulate {
	s := migrationAt(t, keys)
	return SimulationOf(s, s.Target())
}

func resultOf[J Job[R], R any](t testing.TB, j J) *R {
	t.Helper()
	result, err := Run(t.Context(), j, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// ownerTable lists the owner of every slot of a narrow ring, by searching from each for a point.
func ownerTable(t *testing.T, spec scenario.Ring) []string {
	r, err := ring.New(spec.Config())
	if err != nil {
		t.Fatal(err)
	}
	points, err := quietWork(t).regions(r, StretchOf(0, 1), 0)
	if err != nil {
		t.Fatal(err)
	}
	at, table := make([]string, 1<<spec.HashBits()), make([]string, 1<<spec.HashBits())
	for _, p := range points {
		at[p.Point] = r.Config().Servers[p.Server].Name
	}
	step := 1
	if spec.Direction() == ring.Previous {
		step = len(at) - 1
	}
	for slot := range table {
		for s := slot; table[slot] == ""; s = (s + step) % len(at) {
			table[slot] = at[s]
		}
	}
	return table
}

func TestOverlayMatchesAnOwnerTable(t *testing.T) {
	const bits = 12
	for _, keys := range []string{
		"n=6&k=10&bits=12&to-k=3", "n=5&k=8&bits=12&change=join", "n=7&k=8&bits=12&change=fail", "n=4&k=9&bits=12&change=weights",
		"n=9&k=9&bits=6&change=widen", "n=4&k=3&bits=12&to-direction=previous", "n=1&k=1&bits=12&to-n=1", "n=90&k=20&bits=12&to-n=70&to-seed=1",
	} {
		t.Run(keys, func(t *testing.T) {
			rings := simulationAt(t, keys).Migration.Rings
			tables := [2][]string{ownerTable(t, rings.From), ownerTable(t, rings.To)}
			owner := func(v int, position uint64) string { return tables[v][int(position>>(64-bits))*len(tables[v])>>bits] }
			o := resultOf(t, FindMoves{rings, 300})
			diff := o.Comparison.Diff

			moved, gained, lost := 0.0, map[string]float64{}, map[string]float64{}
			for slot := range uint64(1 << bits) {
				if from, to := owner(0, slot<<(64-bits)), owner(1, slot<<(64-bits)); from != to {
					moved, lost[from], gained[to] = moved+1.0/(1<<bits), lost[from]+1.0/(1<<bits), gained[to]+1.0/(1<<bits)
				}
			}
			if diff.Moved != moved || diff.Sampled != 0 {
				t.Errorf("moved %v of %d sampled, want exactly %v", diff.Moved, diff.Sampled, moved)
			}
			for _, s := range diff.Servers {
				if s.Gained != gained[s.Name] || s.Lost != lost[s.Name] {
					t.Errorf("%+v, want a gain of %v and a loss of %v", s, gained[s.Name], lost[s.Name])
				}
			}

			check := func(overlap *RingPair, s Stretch) {
				for _, k := range overlap.Keys {
					for v := range 2 {
						if got, want := diff.Servers[k.Owner[v]].Name, owner(v, k.Position[v]); got != want {
							t.Fatalf("%+v is drawn on %s of v%d, want %s", k, got, v+1, want)
						}
					}
				}
				for slot := uint64(0); slot < 1<<bits && overlap.Moved == nil; slot++ {
					at := Stretch{slot << (64 - bits), slot << (64 - bits)}
					shaded := slices.ContainsFunc(overlap.Changes, func(c Stretch) bool { return c.Covers(at) })
					if shaded != (s.Covers(at) && owner(0, at.First) != owner(1, at.First)) {
						t.Fatalf("in %x, slot %d is shaded: %v", s, slot, shaded)
					}
				}
			}
			check(&o.Whole, StretchOf(0, 1))
			for _, s := range []Stretch{StretchOf(0, 1), StretchOf(7<<61, 0.25), StretchOf(1<<62, 1.0/64)} {
				check(resultOf(t, PairWindow{rings, s, 54}), s)
			}
		})
	}
}

func TestMovedFollowsTheFormulas(t *testing.T) {
	for keys, want := range map[string]float64{
		"n=100&to-k=16":             0.9 * 0.99,
		"system=pingora-v1":         0.9 * 0.99,
		"n=9&k=4000&change=join":    1.0 / 10,
		"n=9&k=4000&change=fail":    1.0 / 9,
		"system=modulo&n=9&to-n=10": 9.0 / 10,
		"n=50&change=system":        49.0 / 50,
	} {
		c := resultOf(t, simulationAt(t, keys).Migration.Rings)
		if math.Abs(c.Predicted-want) > 1e-3 || math.Abs(c.Diff.Moved-want) > 0.01 {
			t.Errorf("%s: %v moved and %v predicted, want %v", keys, c.Diff.Moved, c.Predicted, want)
		}
	}
}

func TestFewMovingKeysAreStillDrawn(t *testing.T) {
	o := resultOf(t, FindMoves{simulationAt(t, "n=500&change=join").Migration.Rings, 100})
	moving := 0
	for _, k := range o.Whole.Keys {
		if k.Owner[0] != k.Owner[1] {
			moving++
		}
	}
	if len(o.Whole.Keys) != 100 || moving != 20 || !o.Enriched || o.Gainer != 500 || o.Example.Owner[1] != 500 {
		t.Errorf("%d of %d keys move; enriched %v, gainer %d, example %+v", moving, len(o.Whole.Keys), o.Enriched, o.Gainer, o.Example)
	}
}

func TestRingsPastTheLimitHaveOnlyTheory(t *testing.T) {
	s := migrationAt(t, "n=1000&k=1000000")
	if c := resultOf(t, SimulationOf(s, s.Target()).Migration.Rings); c.Uncompared() == nil || c.Predicted < 0.8 {
		t.Errorf("predicted %v, with %v", c.Predicted, c.Uncompared())
	}
	if _, err := Run(t.Context(), SimulationOf(s, s.Target()), nil, nil); err == nil {
		t.Error("a ring past the limit was simulated")
	}
}

func TestSimulationAddsTheChosenPlanToTheStandardOnes(t *testing.T) {
	const workload = "n=10&catalogue=10000&request-rate=500"
	plain := resultOf(t, simulationAt(t, workload))
	back := resultOf(t, simulationAt(t, workload+"&plan=global&rollback=150"))
	if !reflect.DeepEqual(plain.Standard, back.Standard) || !reflect.DeepEqual(plain.Chosen, plain.Standard[2]) {
		t.Error("the standard plans depend on the chosen one")
	}
	global := back.Standard[1]
	if !slices.Equal(back.Chosen.Origin[:150], global.Origin[:150]) || back.Chosen.Origin[150] < global.Origin[150]+0.5 || back.Chosen.At(150).Phase != rollout.RolledBack {
		t.Errorf("the rollback's first second is at %v, against %v without it", back.Chosen.Origin[150], global.Origin[150])
	}
}
