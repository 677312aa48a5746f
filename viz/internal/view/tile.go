package view

import (
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
)

// A Tile is one headline figure.
type Tile struct {
	Label, Value string
	// Note stands under the figure. It lists wordings, longest first, of which the first that fits is shown.
	Note []string
	// Tip explains the figure on hover or a tap.
	Tip  string
	Warn bool
	// Stale dims it, while its successor is computed.
	Stale bool
}

// Tiles cuts a row of tiles, or on a phone two rows, and a gap from the top of r.
func (e *Env) Tiles(r *shape.Rect, tiles ...Tile) {
	if b := e.stage.borrowing; b != nil {
		b.Tiles = append(b.Tiles, tiles...)
		return
	}
	height, across := 96.0, len(tiles)
	if e.Compact || e.Narrow {
		height = 74
	}
	if e.Narrow {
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
	t := e.Theme
	e.Panel(r, CardCorner, t.Card, t.Rule)
	inner, note, figure := r.Inset(16, 12), t.Note(), t.Title().Sized(28)
	if e.Compact || e.Narrow || r.W < 210 {
		inner, note, figure = r.Inset(12, 6), t.Small(), figure.Sized(22)
	}
	if tile.Warn {
		figure.Color = t.Warning
	}
	for figure.Width(tile.Value) > inner.W && figure.Size > 14 {
		figure.Size -= 2
	}
	wording := ""
	if len(tile.Note) > 0 {
		if wording = note.First(inner.W, tile.Note...); wording == "" {
			wording = tile.Note[len(tile.Note)-1]
		}
	}
	control := ui.Control{ID: "tile." + tile.Label, Role: ui.RolePicture, Label: tile.Label, Value: tile.Value + ", " + wording, Rect: r, SkipTab: true}
	if state := e.Interact(control); tile.Tip != "" && (state.Hovered || state.Focused && e.Touch) {
		e.Tip(r, tile.Tip)
	}
	e.Label(tile.Label, inner.CutTop(18), note)
	opacity := 1.0
	if tile.Stale {
		opacity = StaleOpacity
	}
	e.Faded(opacity, func() {
		e.Label(wording, inner.CutBottom(18), note)
		e.Label(tile.Value, inner, figure)
	})
}
