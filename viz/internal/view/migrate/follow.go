package migrate

import (
	"fmt"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// drawFollowed highlights the key that is traced.
func (v *View) drawFollowed(e *view.Env, m chart.Moves, p *namedMoves) {
	k, ok := v.followedKey(p)
	if !ok || showsOnlyEndState(e) && e.Scenario.Migrate.Follow == "" {
		return
	}
	progress := v.animation.progressIn(&k, followedSite(e)).Now
	at, shown := m.KeyAt(&k, progress)
	if !shown {
		return
	}
	from, _ := m.KeyAt(&k, 0)
	half, _ := m.KeyAt(&k, 0.5)
	to, _ := m.KeyAt(&k, 1)
	e.UI.Dashed(1, e.UI.Theme.Ink, from, half, to)
	e.UI.Dot(at, 8, e.UI.Theme.Ink)
	e.UI.Dot(at, 6, e.UI.Theme.Card)
	e.UI.Dot(at, 4.5, m.KeyColor(&k, progress))
}

// followedKey returns the traced key, if the trace is for p's rings.
func (v *View) followedKey(p *namedMoves) (k result.MovingKey, ok bool) {
	if v.trace.Result == nil || v.trace.For.Migration.Rings != p.rings() {
		return k, false
	}
	return p.Locate(v.trace.Result.Key), true
}

// handlePointer lights the server under the pointer, or offers to follow the key there.
// It reports whether there is either.
func (v *View) handlePointer(e *view.Env, state ui.Response, m chart.Moves, p *namedMoves, pair *result.RingPair) bool {
	if !state.Hovered {
		return false
	}
	spot := shape.Around(e.UI.Pointer(), 12, 12)
	if server := m.ServerAt(pair, e.UI.Pointer()); server >= 0 {
		e.Selection.Point(state, p.name(server))
		e.UI.Tip(spot, p.label(server))
		return true
	}
	var nearest *result.MovingKey
	maxDistance := e.UI.RowHeight() / 4
	for i := range pair.Keys {
		if k := &pair.Keys[i]; k.Rank > 0 {
			if at, shown := m.KeyAt(k, v.animation.progress(k).Now); shown && at.Distance(e.UI.Pointer()) < maxDistance {
				nearest, maxDistance = k, at.Distance(e.UI.Pointer())
			}
		}
	}
	if nearest == nil {
		return false
	}
	from, to := nearest.Owner[rollout.V1], nearest.Owner[rollout.V2]
	route := "stays on " + m.Palette.Tag(from)
	if from != to {
		route = "goes from " + m.Palette.Tag(from) + " to " + m.Palette.Tag(to)
	}
	e.UI.Cursor = ui.CursorHand
	e.UI.Tip(spot, fmt.Sprintf("%s in data center %d %s. Click to follow it.", rollout.Item(nearest.Rank), v.animation.siteOf(nearest)+1, route))
	if state.Clicked {
		v.follow(e, nearest)
		e.Scenario.Migrate.FollowSite = v.animation.siteOf(nearest) + 1
	}
	return true
}

func (v *View) follow(e *view.Env, k *result.MovingKey) {
	e.Scenario.Migrate.Follow = rollout.Item(k.Rank)
	v.line.centerOn(e, v.shown, k.Position[rollout.V1])
}

// followNext follows the next key around the ring that changes server.
func (v *View) followNext(e *view.Env) {
	if v.shown == nil {
		return
	}
	current, _ := v.followedKey(v.shown)
	if next := nextMove(e, v.shown, current.Position[rollout.V1]); next != nil {
		v.follow(e, next)
	}
}

// nextMove returns the first drawn key after a position that changes server. If there is none, it says so.
func nextMove(e *view.Env, p *namedMoves, after uint64) (next *result.MovingKey) {
	distance := func(k *result.MovingKey) uint64 { return k.Position[rollout.V1] - after - 1 }
	for i := range p.Whole.Keys {
		if k := &p.Whole.Keys[i]; k.Moves() && (next == nil || distance(k) < distance(next)) {
			next = k
		}
	}
	if next == nil {
		e.Shell.Say("None of the keys that are drawn changes server")
	}
	return next
}
