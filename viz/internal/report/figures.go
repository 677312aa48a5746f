package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ringscope/viz/internal/chart"
	"ringscope/viz/internal/compute"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/review"
	"ringscope/viz/internal/rollout"
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/theme"
)

// The widths of a figure that shares its row, and of one that fills it.
const halfWidth, fullWidth = 420, 872

// picture returns a figure of a size.
func picture(title string, width, height float64, draw func(c *shape.Canvas, r shape.Rect)) figure {
	var canvas shape.Canvas
	bounds := shape.Box(0, 0, width, height)
	canvas.Reset(bounds)
	draw(&canvas, bounds.Inset(1, 1))
	return figure{Title: title, SVG: shape.SVG(canvas.Shapes, bounds, title), Wide: width == fullWidth}
}

func paletteOf(m *compute.Measurement) chart.Palette {
	return chart.Palette{Theme: theme.Light, Roster: m.Ring.Roster(), Busiest: m.Stats.Busiest, Idlest: m.Stats.Idlest, Lit: -1}
}

// textBar draws a fraction in block characters.
func textBar(fraction float64) string {
	const width = 24
	return strings.Repeat("█", int(math.Round(width*shape.Clamp(fraction, 0, 1))))
}

// sparkline draws a series in block characters, keeping each stretch's peak.
func sparkline(series rollout.Series, seconds int, top float64) string {
	const width = 32
	levels := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for stretch := range slices.Chunk(series, (seconds+width-1)/width) {
		height := shape.Clamp((slices.Max(stretch)-1)/max(top-1, 0.05), 0, 1)
		line = append(line, levels[int(math.Round(height*float64(len(levels)-1)))])
	}
	return string(line)
}

func (c composer) charts() section {
	s, reach := section{Title: "Charts"}, 0.0
	for _, r := range c.Rings {
		reach = max(reach, chart.LoadReach(r.Measurement))
	}
	if !c.changes() {
		s.Figures = []figure{loadsFigure("Load against fair share", fullWidth, c.judged.Measurement, reach)}
		return s
	}
	s.Figures = []figure{
		loadsFigure("Load before (v1)", halfWidth, c.Rings[0].Measurement, reach),
		loadsFigure("Load after (v2)", halfWidth, c.judged.Measurement, reach),
		c.originFigure(),
	}
	return s
}

func loadsFigure(title string, width float64, m *compute.Measurement, reach float64) figure {
	loads := chart.Loads{Measured: m, Reach: reach, Palette: paletteOf(m)}
	f := picture(title, width, min(float64(m.Up)*34+24, 230), func(c *shape.Canvas, r shape.Rect) { loads.Draw(c, r) })
	f.Caption = fmt.Sprintf("Busiest: %s. Idlest: %s. The band is the predicted ±1 standard deviation.",
		loads.Palette.Name(m.Stats.Busiest), loads.Palette.Name(m.Stats.Idlest))

	const mostRows = 9
	f.Plain = table{Head: []string{"Rank", "Server", "Load", ""}, Align: "rlrl"}
	rows := min(m.Up, mostRows)
	for row := range rows {
		rank := row * (m.Up - 1) / max(rows-1, 1)
		server := int(m.ByLoad[rank])
		load := m.Stats.Servers[server].Load
		f.Plain.add(format.Count(rank+1), loads.Palette.Roster.At(server).Name, format.Times(load), textBar(load/(1+reach)))
	}
	return f
}

func (c composer) originFigure() figure {
	origin := chart.Origin{Rollouts: c.Rollouts, Capacity: c.Scenario.Migrate.Capacity, WorstSite: c.Scenario.Migrate.WorstSite}
	f := picture("Origin traffic during the rollout", fullWidth, 250, func(canvas *shape.Canvas, r shape.Rect) { origin.Draw(canvas, r, theme.Light) })
	f.Caption = "Simulated: a key that changes server misses its cache until it has been fetched again."

	plans := slices.DeleteFunc(slices.Clone(c.Rollouts.Standard[:]), func(r compute.Rollout) bool { return r.Strategy == c.Rollouts.Chosen.Strategy })
	plans = append(plans, c.Rollouts.Chosen)
	top, seconds := 1.0, 1
	for _, plan := range plans {
		top, seconds = max(top, slices.Max(plan.Origin)), max(seconds, len(plan.Origin))
	}
	f.Plain = table{Head: []string{"Plan", "Peak", "Worst site", "Over " + chart.TickSeconds(float64(seconds))}, Align: "lrrl"}
	for _, plan := range plans {
		f.Plain.add(plan.Strategy.Title(), format.Times(slices.Max(plan.Origin)), format.Times(slices.Max(plan.WorstOrigin)), sparkline(plan.Origin, seconds, top))
	}
	return f
}

// outagesFigure has no Plain form, as the table of the worst losses follows it.
func outagesFigure(p chart.Palette, d *review.Drill) figure {
	return picture("Every loss", halfWidth, 232, func(c *shape.Canvas, r shape.Rect) {
		chart.Outages{Palette: p, Drill: d}.Draw(c, r)
	})
}

func barsFigure(title, caption string, width float64, bars chart.LoadBars) figure {
	f := picture(title, width, bars.Height()+2, func(c *shape.Canvas, r shape.Rect) { bars.Draw(c, r) })
	f.Caption, f.Plain = caption, table{Head: []string{"Server", bars.Note, "Load", ""}, Align: "lrrl"}
	length := func(row chart.LoadBar) float64 {
		if bars.Magnified {
			return row.Part
		}
		return row.Load
	}
	top := math.SmallestNonzeroFloat64
	for _, row := range bars.Rows {
		top = max(top, length(row))
	}
	for _, row := range bars.Rows {
		f.Plain.add(bars.Name(row), row.Note, format.Times(row.Load), textBar(length(row)/top))
	}
	return f
}
