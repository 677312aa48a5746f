package view

import (
	"cmp"
	"slices"
	"strings"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/ui"
)

// A Tile is one headline figure.
type Tile struct {
	Label, Value string
	// Brief stands in for Label where that does not fit. It promises a short Value too.
	Brief string
	// Note stands under the figure. It lists wordings, longest first, of which the first that fits is shown.
	Note []string
	// Tip explains the figure on hover or a tap.
	Tip  string
	Warn bool
	// Stale dims it, while its successor is computed.
	Stale bool
}

// Tiles cuts tiles and a gap from the top of r: in one row or, if r is narrow, in pairs.
func (e *Env) Tiles(r *shape.Rect, tiles ...Tile) {
	switch {
	case e.Short:
		e.TileStrip(r, tiles...)
	case e.Compact || e.Narrow:
		e.tileRows(r, tiles, 74, r.W >= 140*float64(len(tiles)))
	default:
		e.tileRows(r, tiles, 96, r.W >= 140*float64(len(tiles)))
	}
}

// TileStripHeight is the height of a row of TileStrip.
const TileStripHeight = 46

// TileStrip is Tiles on two lines each, for when height is scarce.
func (e *Env) TileStrip(r *shape.Rect, tiles ...Tile) {
	leastW := 80.0
	if slices.ContainsFunc(tiles, func(t Tile) bool { return t.Brief == "" }) {
		leastW = 160
	}
	e.tileRows(r, tiles, TileStripHeight, r.W >= leastW*float64(len(tiles)))
}

func (e *Env) tileRows(r *shape.Rect, tiles []Tile, height float64, oneRow bool) {
	across := len(tiles)
	if !oneRow {
		across = min(across, 2)
	}
	var row shape.Rect
	for i, tile := range tiles {
		if i%across == 0 {
			row = r.CutTop(height)
			r.CutTop(e.Gap())
		}
		e.tile(row.Column(i%across, across, e.Gap()), tile)
	}
}

func (e *Env) tile(r shape.Rect, tile Tile) {
	t, strip := e.Theme, r.H <= TileStripHeight
	e.Panel(r, CardCorner, t.Card, t.Rule)
	inner, note, figure := r.Inset(16, 12), t.Note(), t.Title().Sized(28)
	switch {
	case strip:
		inner, note, figure = r.Inset(min(r.W/12, 10), 4), t.Small(), figure.Sized(18)
	case e.Compact || e.Narrow || r.W < 210:
		inner, note, figure = r.Inset(12, 6), t.Small(), figure.Sized(22)
	}
	if tile.Warn {
		figure.Color = t.Warning
	}
	figure = figure.Shrunk(tile.Value, inner.W)
	e.Label(note.Best(inner.W, tile.Label, cmp.Or(tile.Brief, tile.Label)), inner.CutTop(17), note)

	noteBox := inner
	if strip {
		noteBox.CutLeft(figure.Width(tile.Value) + 6)
		noteBox.Y += 2
	} else {
		noteBox = inner.CutBottom(18)
	}
	wording := note.First(noteBox.W, tile.Note...)
	e.Dimmed(tile.Stale, func() {
		e.Label(wording, noteBox, note)
		e.Label(tile.Value, inner, figure)
	})

	value, tip := tile.Value, tile.Tip
	if len(tile.Note) > 0 {
		if value += ", " + cmp.Or(wording, tile.Note[0]); wording == "" {
			tip = strings.TrimSpace(tile.Label + " " + value + ".\n" + tip)
		}
	}
	state := e.Interact(ui.Control{ID: "tile." + tile.Label, Role: ui.RolePicture, Label: tile.Label, Value: value, Rect: r, SkipTab: true})
	if tip != "" && (state.Hovered || state.Focused && e.Touch) {
		e.Tip(r, tip)
	}
}

// Predicted returns the Note that sets a prediction beside a figure.
func Predicted(value string) []string { return []string{"theory predicts " + value, "theory " + value} }
