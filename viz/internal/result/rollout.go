package result

import (
	"context"

	"ringscope/ring"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/model/scenario"
)

// A Migration is a change of rings under a workload.
type Migration struct {
	Rings    Compare
	Workload rollout.Settings
}

// MigrationOf returns a scenario's migration.
func MigrationOf(s scenario.Scenario) Migration {
	return Migration{Compare{s.Ring, s.Target()}, s.Migrate.Workload}
}

// Simulate asks what the three standard plans cost the origin, and the chosen one.
type Simulate struct {
	Migration Migration
	// Strategy is what Plan came from. It differs from that strategy's own plan by a rollback at most.
	Strategy scenario.Strategy
	Plan     rollout.Plan
}

// SimulationOf returns the job for a scenario's migration and plan.
func SimulationOf(s scenario.Scenario) Simulate {
	return Simulate{MigrationOf(s), s.Migrate.Strategy, s.Migrate.Plan()}
}

// A Rollout is a simulated plan.
type Rollout struct {
	Strategy scenario.Strategy
	rollout.Outcome
}

// Rollouts are the plans of a Simulate.
type Rollouts struct {
	// Standard holds all at once, global and staged, none of them rolled back.
	Standard [3]Rollout
	Chosen   Rollout
}

// FindFastestPlan asks for the fastest plan that can be found within the origin's capacity.
type FindFastestPlan struct {
	Migration Migration
	Capacity  float64
}

// TraceKey asks what becomes of one key in one data center, counted from 0.
type TraceKey struct {
	Migration Migration
	Plan      rollout.Plan
	Key       string
	Site      int
}

func init() {
	register(Simulate{}, &Rollouts{})
	register(FindFastestPlan{}, &rollout.Offer{})
	register(TraceKey{}, &rollout.Trace{})
}

func (j Simulate) run(ctx context.Context, w *Work) (any, error) { return w.Simulate(ctx, j, 0, 1) }

// Simulate returns the simulated plans, as the part of the job from one fraction to another.
func (w *Work) Simulate(ctx context.Context, j Simulate, from, to float64) (*Rollouts, error) {
	sim, release, err := w.simulator(ctx, j.Migration)
	if err != nil {
		return nil, err
	}
	defer release()
	strategies := [...]scenario.Strategy{scenario.AllAtOnce, scenario.Global, scenario.Staged}
	var plans []rollout.Plan
	for _, strategy := range strategies {
		plans = append(plans, strategy.Plan(j.Migration.Workload.Sites))
	}
	outcomes, err := sim.Run(ctx, append(plans, j.Plan), w.Options(from, to).Progress)
	if err != nil {
		return nil, err
	}
	result := &Rollouts{Chosen: Rollout{j.Strategy, outcomes[len(plans)]}}
	for i, strategy := range strategies {
		result.Standard[i] = Rollout{strategy, outcomes[i]}
	}
	return result, nil
}

func (j FindFastestPlan) run(ctx context.Context, w *Work) (any, error) {
	return w.FindFastestPlan(ctx, j, 0, 1)
}

// FindFastestPlan returns the search's offer, as the part of the job from one fraction to another.
func (w *Work) FindFastestPlan(ctx context.Context, j FindFastestPlan, from, to float64) (*rollout.Offer, error) {
	sim, release, err := w.simulator(ctx, j.Migration)
	if err != nil {
		return nil, err
	}
	defer release()
	offer, err := sim.Fastest(ctx, j.Capacity, w.Options(from, to).Progress)
	return &offer, err
}

func (j TraceKey) run(ctx context.Context, w *Work) (any, error) {
	sim, release, err := w.simulator(ctx, j.Migration)
	if err != nil {
		return nil, err
	}
	defer release()
	trace, err := sim.Follow(ctx, j.Plan, j.Key, j.Site, w.Progress)
	return &trace, err
}

// A testbed keeps the placed keys and the warmed caches between jobs, so that a
// new plan costs no pass over the rings.
type testbed struct {
	rings  [2]*ring.Ring
	router *rollout.Router
	// comparison and simulator are nil until a job needs them.
	comparison *Comparison
	simulator  *rollout.Simulator
}

func newTestbed(v1, v2 *ring.Ring) *testbed {
	return &testbed{rings: [2]*ring.Ring{v1, v2}, router: rollout.NewRouter(v1, v2)}
}

// testbed waits for the testbed and sets it to two rings. The caller must release it.
func (w *Work) testbed(ctx context.Context, j Compare) (*testbed, error) {
	v1, v2, err := j.rings(ctx, w)
	if err != nil {
		return nil, err
	}
	if points := max(pointsOf(v1), pointsOf(v2)); points > ring.MaxPoints {
		return nil, TooLarge(points)
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case bed := <-w.server.idleTestbed:
		if bed.rings != [2]*ring.Ring{v1, v2} {
			bed = newTestbed(v1, v2)
		}
		return bed, nil
	}
}

func (w *Work) release(bed *testbed) { w.server.idleTestbed <- bed }

func (w *Work) simulator(ctx context.Context, m Migration) (sim *rollout.Simulator, release func(), err error) {
	bed, err := w.testbed(ctx, m.Rings)
	if err != nil {
		return nil, nil, err
	}
	if bed.simulator == nil || bed.simulator.Settings() != m.Workload {
		if bed.simulator, err = rollout.NewSimulator(bed.router, m.Workload); err != nil {
			w.release(bed)
			return nil, nil, err
		}
	}
	return bed.simulator, func() { w.release(bed) }, nil
}
