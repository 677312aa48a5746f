package rollout

import (
	"context"
	"fmt"
	"sort"
)

// SearchSeconds is the latest second at which a plan from Fastest reaches 100%.
const SearchSeconds = 900

// headrooms are the parts of the spare capacity that successive attempts aim to
// fill. Aiming lower leaves room for noise in the seconds between steps.
var headrooms = []float64{1, 0.9, 0.75, 0.5}

// Offer is the result of a search for a plan within the origin's capacity.
type Offer struct {
	Found   bool    // false if no plan tried stays within the capacity; the rest is then zero
	Seconds int     // from Start until all traffic uses v2
	Outcome Outcome // the plan and its simulation
}

// Fastest searches for a quick plan that keeps origin traffic within capacity
// times normal, overall and in every data center. It raises the share everywhere,
// as far and as soon as the simulation allows. A faster plan may exist.
func (s *Simulator) Fastest(ctx context.Context, capacity float64, progress Progress) (Offer, error) {
	if !(capacity > 0) {
		return Offer{}, fmt.Errorf("origin capacity is %v; want a positive multiple of normal", capacity)
	}
	t := newTask(ctx, progress)
	// Every plan that the search can make is within ordinaryWork, as this one is.
	m, _, err := s.prepare(t.part(0, setUpPart), AllAtOnce())
	if err != nil {
		return Offer{}, err
	}
	for i, headroom := range headrooms {
		attempt := t.part(setUpPart, 1).step(i, len(headrooms))
		c := climb{model: m, capacity: capacity, aim: 1 + (capacity-1)*headroom}
		if err := c.run(attempt.part(0, 0.8)); err != nil {
			return Offer{}, err
		}
		if c.share < Buckets {
			if !c.exceeded {
				break // too slow already, and a lower aim is slower
			}
			continue
		}
		plan, err := NewPlan(c.stages...)
		if err != nil {
			return Offer{}, err
		}
		outcome, err := s.run(attempt.part(0.8, 1), plan)
		if err != nil {
			return Offer{}, err
		}
		if peak, _ := outcome.WorstOrigin.Peak(); peak <= capacity {
			seconds := plan.StageStart(plan.Len()-1) - Start
			return Offer{Found: true, Seconds: seconds, Outcome: outcome}, t.report(1)
		}
	}
	return Offer{}, t.report(1)
}

// climb is one greedy attempt to reach a share of 100%.
type climb struct {
	model         *model
	capacity, aim float64
	now, trial    caches
	share         int
	stages        []Stage
	exceeded      bool // it stopped because the capacity was passed
}

func (c *climb) run(t task) error {
	m := c.model
	if err := m.idleUntil(t.part(0, 0), Start); err != nil {
		return err
	}
	c.now.copyFrom(&m.idle)
	for second := Start; second <= SearchSeconds && !c.exceeded; second++ {
		done := float64(second) / SearchSeconds
		if err := t.report(done); err != nil {
			return err
		}
		if err := m.needBaseline(t.part(done, done), second+1); err != nil {
			return err
		}
		if share := c.nextShare(second); share > c.share || len(c.stages) == 0 {
			c.share = share
			c.stages = append(c.stages, Stage{Dials: Dials{AllSites, share}})
		}
		stage := &c.stages[len(c.stages)-1]
		if c.share == Buckets {
			stage.Hold = DefaultHold
			break
		}
		stage.Hold++
		c.exceeded = m.origin(second, c.now.serve(m.requestsAt(second), c.share)) > c.capacity
	}
	return nil
}

// nextShare returns the highest share that stays within the aim in this second.
// It keeps the present share rather than spend a stage on too small a step.
func (c *climb) nextShare(second int) int {
	tooHigh := func(share int) bool {
		c.trial.copyFrom(&c.now)
		return c.model.origin(second, c.trial.serve(c.model.requestsAt(second), share)) > c.aim
	}
	least := c.share + divideUp(Buckets-c.share, MaxStages-len(c.stages))
	if tooHigh(least) {
		return c.share
	}
	return least + sort.Search(Buckets-least, func(i int) bool { return tooHigh(least + i + 1) })
}
