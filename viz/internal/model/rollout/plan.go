package rollout

import (
	"errors"
	"fmt"
	"slices"
	"sort"
)

const (
	// MaxStages is the most stages in a plan.
	MaxStages = 32
	// Start is the second at which the first stage begins. Normal traffic comes before it.
	Start = 20
	// MaxSeconds is the latest that a plan may end or be rolled back.
	MaxSeconds = 3600
	// DefaultHold is the hold, in seconds, of a new stage.
	DefaultHold = 30

	standardSeconds = 240 // the global and staged plans take equally long, to compare fairly
	tailSeconds     = 40  // simulated past a plan's end or rollback
	// MinSeconds is the shortest simulation, so that the standard plans share a time axis.
	MinSeconds = Start + standardSeconds + tailSeconds
)

// Stage is one Routing, held for a time.
type Stage struct {
	Routing
	Hold int // seconds, at least 1
}

// Plan is a sequence of stages, optionally ended early by a rollback. Plans compare
// with ==, and edits return a new plan. The zero value never leaves v1.
type Plan struct {
	Slots    [MaxStages]Stage // the stages, then zeros: see Stages and NewPlan
	Rollback int              // the second from which everything uses v1 again, or 0 for never
}

// NewPlan returns the plan of the given stages, or an error naming the invalid one.
func NewPlan(stages ...Stage) (Plan, error) {
	if len(stages) > MaxStages {
		return Plan{}, fmt.Errorf("a plan has at most %d stages, not %d", MaxStages, len(stages))
	}
	var p Plan
	for i, s := range stages {
		err := errors.Join(
			inRange("traffic share", s.Share, 0, Buckets),
			inRange("hold in seconds", s.Hold, 1, MaxSeconds))
		if err != nil {
			return Plan{}, fmt.Errorf("stage %d: %w", i+1, err)
		}
		p.Slots[i] = s
	}
	if p.End() > MaxSeconds {
		return Plan{}, fmt.Errorf("the plan ends at %d s, past the limit of %d s", p.End(), MaxSeconds)
	}
	return p, nil
}

// AllAtOnce returns the plan that switches everything in one step.
func AllAtOnce() Plan {
	return Plan{Slots: [MaxStages]Stage{{Routing{AllSites, Buckets}, DefaultHold}}}
}

// GlobalPercent returns the plan that raises the share everywhere, a quarter at a time.
func GlobalPercent() Plan {
	var p Plan
	for i := range 4 {
		p.Slots[i] = Stage{Routing{AllSites, 25 * (i + 1)}, standardSeconds / 4}
	}
	return p
}

// Staged returns the plan that goes from validation sites through larger groups
// to all of total data centers. A data center that joins takes the current share
// in one step, so the share stays at 20% or less until all have joined.
func Staged(total int) Plan {
	twelfths := func(n int) Sites {
		if count := (total*n + 11) / 12; count < total {
			return FirstSites(count)
		}
		return AllSites
	}
	steps := slices.Compact([]Routing{{twelfths(1), 10}, {twelfths(4), 10}, {twelfths(8), 20}, {AllSites, 20}})
	for share := 30; share <= Buckets; share += 10 {
		steps = append(steps, Routing{AllSites, share})
	}
	var p Plan
	for i, routing := range steps {
		p.Slots[i] = Stage{routing, standardSeconds / 12}
	}
	return p
}

// Validate checks a plan that did not come from this package's functions.
func (p Plan) Validate() error {
	rebuilt, err := p.withStages(p.Stages())
	if err != nil {
		return err
	}
	if rebuilt != p {
		return fmt.Errorf("stage %d has no hold time", p.Len()+1)
	}
	return inRange("rollback second", p.Rollback, 0, MaxSeconds)
}

// Len returns the number of stages.
func (p Plan) Len() int {
	if n := slices.IndexFunc(p.Slots[:], func(s Stage) bool { return s.Hold == 0 }); n >= 0 {
		return n
	}
	return MaxStages
}

// Stages returns a copy of the stages.
func (p Plan) Stages() []Stage { return p.Slots[:p.Len()] }

// StageStart returns the second at which stage i begins, for i from 0 to Len.
func (p Plan) StageStart(i int) int {
	second := Start
	for _, s := range p.Slots[:i] {
		second += s.Hold
	}
	return second
}

// End returns the second at which the last hold is over.
func (p Plan) End() int { return p.StageStart(MaxStages) }

// Seconds returns the length of the plan's simulation.
func (p Plan) Seconds() int { return max(MinSeconds, max(p.End(), p.Rollback)+tailSeconds) }

// StageAt returns the index of the stage in force, or -1 before Start and after
// a rollback. The last stage stays in force past its hold.
func (p Plan) StageAt(second int) int {
	if p.rolledBack(second) {
		return -1
	}
	return sort.Search(p.Len(), func(i int) bool { return p.StageStart(i) > second }) - 1
}

// RoutingAt returns the routing during a second.
func (p Plan) RoutingAt(second int) Routing {
	if i := p.StageAt(second); i >= 0 {
		return p.Slots[i].Routing
	}
	return Routing{}
}

// NextChange returns the first second after the given one at which a stage
// begins, the plan ends or it is rolled back; if there is none, the last second.
func (p Plan) NextChange(second int) int {
	next := p.Seconds() - 1
	if p.Rollback > second {
		next = p.Rollback
	}
	for i := range p.Len() + 1 {
		if begins := p.StageStart(i); begins > second && !p.rolledBack(begins) {
			return begins
		}
	}
	return next
}

// LastChange returns the last second before the given one that NextChange stops at, or 0.
func (p Plan) LastChange(second int) int {
	last := 0
	for next := p.NextChange(0); next < second && next > last; next = p.NextChange(last) {
		last = next
	}
	return last
}

func (p Plan) rolledBack(second int) bool { return p.Rollback > 0 && second >= p.Rollback }

// Phase is how far a rollout has come, and so which rings are in memory.
type Phase int

// The phases of a rollout.
const (
	Before     Phase = iota // v1 alone
	Rolling                 // both rings
	RolledBack              // both rings, v2 unused
	Retired                 // v2 alone
)

func (p Phase) String() string {
	return [...]string{"not started", "both rings held", "rolled back", "v1 retired"}[p]
}

// PhaseAt returns the phase during a second, given total data centers. v1 is
// retired at End if nothing uses it by then; a later rollback loads it again.
func (p Plan) PhaseAt(second, total int) Phase {
	switch {
	case p.StageAt(min(second, Start)) < 0:
		return Before
	case p.rolledBack(second):
		return RolledBack
	case second >= p.End() && p.RoutingAt(second).Coverage(total) == 1:
		return Retired
	}
	return Rolling
}

// RollBack returns the plan rolled back at a second, in place of any earlier rollback.
func (p Plan) RollBack(second int) Plan {
	p.Rollback = min(max(second, 1), MaxSeconds)
	return p
}

// Set returns the plan with stage i replaced.
func (p Plan) Set(i int, s Stage) (Plan, error) { return p.splice(i, 1, s) }

// Insert returns the plan with a new stage i; i may be Len.
func (p Plan) Insert(i int, s Stage) (Plan, error) { return p.splice(i, 0, s) }

// Remove returns the plan without stage i.
func (p Plan) Remove(i int) (Plan, error) { return p.splice(i, 1) }

// SetRoutingAt returns the plan with a new last stage that begins at the given second, or
// at Start if that is later. Earlier seconds stay as they were, with any rollback
// turned into a stage. Later stages are dropped, so a second call for the same
// second replaces the first.
func (p Plan) SetRoutingAt(second int, routing Routing) (Plan, error) {
	var stages []Stage
	for t := Start; t < min(second, MaxSeconds); t++ {
		if t == Start || p.StageAt(t) != p.StageAt(t-1) {
			stages = append(stages, Stage{Routing: p.RoutingAt(t)})
		}
		stages[len(stages)-1].Hold++
	}
	turned, err := NewPlan(append(stages, Stage{routing, DefaultHold})...)
	if err != nil {
		return p, err
	}
	return turned, nil
}

func (p Plan) splice(i, remove int, insert ...Stage) (Plan, error) {
	if i < 0 || i+remove > p.Len() {
		return p, fmt.Errorf("there is no stage %d in a plan of %d", i+1, p.Len())
	}
	return p.withStages(slices.Replace(p.Stages(), i, i+remove, insert...))
}

// withStages replaces the stages and keeps the rollback. On an error it returns p unchanged.
func (p Plan) withStages(stages []Stage) (Plan, error) {
	edited, err := NewPlan(stages...)
	if err != nil {
		return p, err
	}
	edited.Rollback = p.Rollback
	return edited, nil
}
