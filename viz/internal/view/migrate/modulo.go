package migrate

import (
	"slices"

	"ringscope/ring"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

const moduloID = "bins-mod-n"

// moduloRings returns the servers of v1 and of v2 under hash mod N.
func moduloRings(e *view.Env) result.Compare {
	return result.Compare{From: e.Scenario.Ring.WithSystem(ring.Modulo), To: e.Target().WithSystem(ring.Modulo)}
}

// onModulo reports whether the change is under hash mod N already, so that there is nothing to compare it with.
func onModulo(e *view.Env) bool {
	return moduloRings(e) == result.Compare{From: e.Scenario.Ring, To: e.Target()}
}

// sameServers reports whether no server comes or goes. Hash mod N has no points, so it then has nothing to show.
func (v *View) sameServers() bool {
	return v.shown != nil && slices.Max(v.shown.Memberships) == result.Kept
}

// besideModulo reports whether hash mod N is asked for, and has something to show.
func (v *View) besideModulo(e *view.Env) bool {
	return e.Scenario.Migrate.BesideModulo && !onModulo(e) && !v.sameServers()
}

func (v *View) moduloButton(e *view.Env, on bool) ui.Button {
	b := ui.Button{ID: "beside-mod-n", Label: "Compare with hash mod N", On: on, Tip: "Show the same servers and the same keys without a ring"}
	switch {
	case on:
		b.Tip = "" // it would cover the picture
	case !v.sameServers():
	case e.Scenario.Migrate.To == "":
		b.Label, b.Tip = "Add a server, and compare with hash mod N", "Hash mod N has no points to change, so this chooses the change in which a server joins"
	default:
		b.Disabled = "Hash mod N has no points to change. Add or remove a server in v2 first."
	}
	return b
}

func (v *View) toggleModulo(e *view.Env) {
	s := &e.Scenario
	if why := v.moduloButton(e, v.besideModulo(e)).Disabled; why != "" {
		e.Shell.Say(why)
		return
	}
	showPart(e, scenario.MovesPart)
	s.Camera.Enlarged = ""
	if s.Migrate.BesideModulo && !s.TargetChosen() {
		*s = s.WithChange(s.TargetChange()) // the default would change with it
	}

	if s.Migrate.BesideModulo = !v.besideModulo(e); s.Migrate.BesideModulo {
		if v.sameServers() {
			*s = s.WithChange(scenario.Join)
		}
		v.replay.restart(e)
	}
}

// moduloCard shows the same change of servers, and the same keys, under hash mod N.
func (v *View) moduloCard(e *view.Env, r shape.Rect, binsOnly bool) {
	card := view.Card{ID: moduloID, Title: "With hash mod N"}
	if p := v.shownModulo; p != nil {
		theory := binsLegend(e, p)[1:]
		card.Legend = append([]string{"the same keys; " + theory[0]}, theory...)
	}
	// The job is wanted only once the card is drawn, which a view that borrows cards may never do.
	e.Cards.Draw(r, card, func(r shape.Rect) {
		stale := view.Await(e, &v.modulo, result.FindMoves{Rings: moduloRings(e)})
		if latest := v.shownModulo.updated(v.modulo.Result); latest != v.shownModulo {
			if v.shownModulo = latest; v.replay.playing {
				v.replay.restart(e) // so that both pictures play from the start
			}
			e.UI.Redraw()
		}
		status := view.StatusOf(&v.modulo, stale, "Hash mod N cannot take these servers: ", "Hashing the keys…")
		if v.sameServers() && status.Notice == "" && v.shownModulo.Comparison.Diff.Moved == 0 {
			status.Notice = "Hash mod N has no points, and no server comes or goes, so this change does not apply to it."
		}
		e.Cards.Show(r, status, func(r shape.Rect) { v.drawBins(e, r, moduloID, v.shownModulo, binsOnly) })
	})
}
