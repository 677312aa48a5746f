package migrate

import (
	"fmt"
	"strconv"

	"ringscope/viz/internal/format"
	"ringscope/viz/internal/rollout"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

const (
	siteGap = 5
	// oneLineSiteW is the width from which a cell has its name and its figure side by side.
	oneLineSiteW = 84
)

// siteGrid returns how to lay the data centers out in a width: few rows, of cells wide enough to touch.
func siteGrid(e *view.Env, width float64) (columns, rows int) {
	sites := e.Scenario.Migrate.Workload.Sites
	leastW := 50.0
	if sites > 16 {
		leastW = 44
	}
	fit := max(int((width+siteGap)/(leastW+siteGap)), 1)
	rows = (sites + fit - 1) / fit
	if sites > 6 {
		rows = max(rows, 2)
	}
	return (sites + rows - 1) / rows, rows
}

func sitesHeight(e *view.Env, width float64) float64 {
	columns, rows := siteGrid(e, width-32)
	cellH := 44.0
	if !e.Touch && (width-32+siteGap)/float64(columns)-siteGap >= oneLineSiteW {
		cellH = 34
	}
	return e.RowHeight() + 20 + float64(rows)*(cellH+siteGap) - siteGap
}

func (v *View) sitesCard(e *view.Env, r shape.Rect) {
	card := view.Card{ID: "sites", Title: "Data centers", Legend: []string{
		"share on v2 and origin traffic; click to include", "origin traffic; click to include", "origin traffic",
	}}
	e.Card(r, card, func(r shape.Rect) {
		columns, rows := siteGrid(e, r.W)
		r.H = min(r.H, float64(rows)*120)
		dials := dialsNow(e)
		for site := range e.Scenario.Migrate.Workload.Sites {
			v.siteCell(e, r.Row(site/columns, rows, siteGap).Column(site%columns, columns, siteGap), site, dials)
		}
	})
}

func (v *View) siteCell(e *view.Env, r shape.Rect, site int, dials rollout.Dials) {
	t := e.Theme
	number, share := strconv.Itoa(site+1), dials.ShareAt(site)
	control := ui.Control{ID: "site." + number, Role: ui.RoleCheck, Label: "Data center " + number, Rect: r, On: dials.Sites.Has(site)}
	control.Value = fmt.Sprintf("%d%% on v2", share)
	fill, border, style, traffic := t.Well, t.Well, t.Small(), ""
	if control.On {
		fill, border = t.Tint(t.Accent), t.Accent
	}
	if sim := v.simulated(); sim != nil && site < len(sim.Chosen.SiteOrigin) {
		origin := sim.Chosen.SiteOrigin[site].At(second(e))
		traffic = format.Digits(origin, 2) + "×"
		control.Value += ", origin traffic " + traffic
		if origin > e.Scenario.Migrate.Capacity {
			fill, border, style = t.Tint(t.Warning), t.Warning, style.Strong().In(t.Warning)
			control.Value += ", over capacity"
		}
	}
	state := e.Interact(control)
	if state.Hovered {
		fill = fill.Mix(t.Ink, 0.05)
	}
	e.Panel(r, 6, fill, border)
	e.FocusRing(state, r, 6)
	if state.Clicked {
		dials.Sites = dials.Sites.Toggle(site)
		v.turnSites(e, dials)
	}

	inner, name := r.Inset(6, 4), t.Small().Strong().In(t.Ink)
	bar := shape.Around(inner.CutBottom(7).Center(), inner.W, 4)
	e.Fill(bar, 2, t.Rule)
	if bar.W *= e.Ease(control.ID, float64(share)/100); bar.W > 0 {
		e.Fill(bar, 2, t.Accent)
	}
	nameBox, trafficBox := inner.Row(0, 2, 0), inner.Row(1, 2, 0)
	if r.W >= oneLineSiteW {
		nameBox, trafficBox, style = inner, inner, style.Righted()
	}
	if name.Width(fmt.Sprint("DC ", e.Scenario.Migrate.Workload.Sites)) <= inner.W {
		number = "DC " + number
	}
	e.Label(number, nameBox, name)
	e.Dimmed(v.simulating, func() { e.Label(traffic, trafficBox, style) })
}
