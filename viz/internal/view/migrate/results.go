package migrate

import (
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

// results holds the view's jobs, and the latest of each to draw.
type results struct {
	overlay  result.Slot[result.FindMoves, result.Moves]
	rollouts result.Slot[result.Simulate, result.Rollouts]
	trace    result.Slot[result.TraceKey, rollout.Trace]
	offer    result.Slot[result.FindFastestPlan, rollout.Offer]

	// shown is the latest overlay that has a Diff, or nil.
	shown *picture
	// comparing and simulating say that the user is waiting for newer results.
	comparing, simulating bool
}

// want asks for each result once those before it are in, so that the picture
// comes first where the jobs share one worker.
func (r *results) want(e *view.Env) {
	m, migration := &e.Scenario.Migrate, e.Simulation().Migration
	r.comparing = view.Await(e, &r.overlay, result.FindMoves{Rings: migration.Rings, Keys: m.MovingKeys})
	r.simulating = r.comparing
	if o := r.overlay.Result; o != nil && o.Comparison.Diff != nil && (r.shown == nil || r.shown.Moves != o) {
		r.shown = &picture{o, o.Fleet.Roster(), o.Comparison.From.Ring.Roster(), o.Comparison.To.Ring.Roster()}
	}
	if r.overlay.Ready() == nil || r.problem() != "" {
		return
	}
	r.simulating = view.Await(e, &r.rollouts, e.Simulation())
	if r.rollouts.Ready() == nil {
		return
	}
	r.trace.Want(e.Jobs, result.TraceKey{Migration: migration, Plan: m.Plan(), Key: r.followed(e), Site: followedSite(e)})
	if r.trace.Fresh() {
		r.offer.Want(e.Jobs, result.FindFastestPlan{Migration: migration, Capacity: m.Capacity})
	}
}

// problem says why the rings cannot be compared, or "".
func (r *results) problem() string {
	if r.overlay.Err != nil {
		return "The rings could not be compared: " + r.overlay.Err.Error()
	}
	if o := r.overlay.Ready(); o != nil && o.Comparison.Diff == nil {
		return "There is only theory, since " + o.Comparison.Uncompared().Error() + "."
	}
	return ""
}

// movesCard draws a card whose body needs the comparison of the two rings.
func (r *results) movesCard(e *view.Env, room shape.Rect, card view.Card, body func(e *view.Env, r shape.Rect, p *picture)) {
	status := view.Status{Notice: r.problem(), Stale: r.comparing}
	if status.Notice == "" && r.shown == nil {
		status.Notice = "Comparing the rings…"
	}
	e.Cards.DrawResult(room, card, status, func(room shape.Rect) { body(e, room, r.shown) })
}

// simulated returns the latest simulation, or nil if there is none to show.
func (r *results) simulated() *result.Rollouts {
	if r.problem() != "" || r.rollouts.Err != nil {
		return nil
	}
	return r.rollouts.Result
}

// simulationStatus says why simulated returns nil, or whether its result is stale.
func (r *results) simulationStatus() view.Status {
	if r.problem() != "" {
		return view.Status{Notice: "Nothing is simulated until the rings can be compared."}
	}
	return view.StatusOf(&r.rollouts, r.simulating, "The rollout could not be simulated: ", "Simulating…")
}

// followed returns the key that is traced.
func (r *results) followed(e *view.Env) string {
	if key := e.Scenario.Migrate.Follow; key != "" || r.shown == nil {
		return key
	}
	return rollout.Item(r.shown.Example.Rank)
}

// followedSite returns the data center of the trace, counted from 0.
func followedSite(e *view.Env) int {
	m := &e.Scenario.Migrate
	return min(m.FollowSite, m.Workload.Sites) - 1
}

// A picture is an overlay with what it takes to name and colour its servers.
type picture struct {
	*result.Moves
	all, v1, v2 *scenario.Roster
}

func (p *picture) rings() result.Compare {
	return result.Compare{From: p.Comparison.From.Ring, To: p.Comparison.To.Ring}
}

// place returns the number of a named server, or -1.
func (p *picture) place(name string) int {
	if i := p.v1.Index(name); i >= 0 {
		return i
	}
	if i := p.v2.Index(name); i >= 0 {
		return p.Places[i]
	}
	return -1
}

func (p *picture) name(server int) string {
	if server < 0 {
		return "round robin"
	}
	return p.Comparison.Diff.Servers[server].Name
}

// shortNames is Roster.ShortNames, on v1 if the server is there.
func (p *picture) shortNames(server int) []string {
	for _, roster := range []*scenario.Roster{p.v1, p.v2} {
		if i := roster.Index(p.name(server)); i >= 0 {
			return roster.ShortNames(i)
		}
	}
	return []string{p.name(server)}
}

// label returns a server's tag and name.
func (p *picture) label(server int) string {
	if server < 0 {
		return p.name(server)
	}
	return p.all.Tag(server) + " " + p.name(server)
}

func (p *picture) palette(e *view.Env) chart.Palette {
	return chart.Palette{Theme: e.UI.Theme, Roster: p.all, Busiest: p.Loser, Idlest: p.Gainer, Lit: p.place(e.Selection.Lit())}
}
