package explore

import (
	"fmt"
	"math"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// A pointRef identifies one point of a server. An empty server means no point.
type pointRef struct {
	server string
	index  int
}

// movable reports whether the points of a ring can be dragged.
func movable(m *result.Measurement) bool {
	return m.Regions != nil && m.Ring.Accepts(ring.SettingMoves)
}

func (d pointRef) moveTo(e *view.Env, position uint64) {
	if r := &e.Scenario.Ring; r.Accepts(ring.SettingMoves) {
		// Round to the hash width, but at least 16 bits. Finer positions are invisible and lengthen links.
		position &^= 1<<(64-max(r.HashBits(), 16)) - 1
		*r = r.WithMove(ring.Move{Server: d.server, Index: d.index, To: position})
	}
}

// pinAt returns the region whose pin is nearest the pointer, or nil if none is close.
func pinAt(e *view.Env, s chart.Strip, regions []ring.Region, pins chart.Pins) *ring.Region {
	t, height := s.Track.Locate(e.UI.Pointer())
	tolerance := pins.Radius + 4
	if e.UI.Touch {
		tolerance = 22
	}
	if height < -4 || height > pins.Height+float64(pins.Stack)*2*pins.Radius+tolerance {
		return nil
	}
	var nearest *ring.Region
	for i := range regions {
		if distance := math.Abs(s.Axis.Middle(regions[i].Point)-t) * s.Track.Length; distance < tolerance {
			nearest, tolerance = &regions[i], distance
		}
	}
	return nearest
}

// describePoint says where a point is, and who won and lost it.
func describePoint(region *ring.Region, p chart.Palette, bits int) string {
	slot := format.Hash(region.Point, bits)
	if region.Lost == 0 {
		size := region.Last - region.First
		if size &= 1<<bits - 1; size < math.MaxUint64 {
			size++
		}
		return fmt.Sprintf("Point %s of %s\nIts region has %s", slot, p.Name(region.Server), format.Plural(size, "hash value"))
	}
	var losers []string
	for _, loser := range region.Losers {
		losers = append(losers, p.Tag(loser))
	}
	if more := region.Lost - len(losers); more > 0 {
		losers = append(losers, format.Count(more)+" more")
	}
	return fmt.Sprintf("%s have the hash value %s\nWon by %s\nLost by %s",
		format.Plural(region.Lost+1, "point"), slot, p.Name(region.Server), strings.Join(losers, ", "))
}

// handlePins handles hovering and dragging the pins of a strip, and reports whether the pointer is on one.
func (d *pointRef) handlePins(e *view.Env, state ui.Response, s chart.Strip, regions []ring.Region, pins chart.Pins) bool {
	if state.Held && d.server != "" {
		e.UI.Cursor = ui.CursorMove
		e.UI.KeepDrag()
	}
	if state.Held && e.UI.Dragged() {
		if t, _ := s.Track.Locate(e.UI.Pointer()); d.server != "" && e.UI.Moved() != (shape.Point{}) {
			d.moveTo(e, s.Axis.Position(shape.Clamp(t, 0, 1-1e-9)))
		}
		return d.server != ""
	}
	if !state.Hovered && (!state.Focused || !e.UI.Touch) {
		return false
	}
	region := pinAt(e, s, regions, pins)
	if region == nil {
		return false
	}
	name := s.Palette.Roster.At(region.Server).Name
	e.Selection.Point(state, name)
	showPoint(e, s, region, pins)
	if movable(e.Shown) && region.Index >= 0 {
		e.UI.Cursor = ui.CursorMove
		if state.Pressed {
			*d = pointRef{name, region.Index}
			e.UI.KeepDrag()
		}
	}
	return true
}

func showPoint(e *view.Env, s chart.Strip, region *ring.Region, pins chart.Pins) {
	head := s.Track.At(s.Axis.Middle(region.Point), pins.Height)
	e.UI.Circle(head, pins.Radius+3.5, 1.5, e.UI.Theme.Ink)
	e.UI.Tip(shape.Around(head, 24, 24), describePoint(region, s.Palette, s.Axis.Bits))
}

// hoverServer highlights the server under the pointer, shows its tooltip, and selects it on a click.
func hoverServer(e *view.Env, state ui.Response, p chart.Palette, server int) {
	if server < 0 || server >= p.Roster.Len() || !state.Hovered {
		return
	}
	state.Clicked = state.Clicked && !e.UI.Dragged()
	e.Selection.Point(state, p.Roster.At(server).Name)
	text := p.Name(server)
	if m := e.Shown; m.Ring.N == p.Roster.Len() {
		s := m.Stats.Servers[server]
		text += fmt.Sprintf("\n%s of the keys, %s its fair share", format.Percent(s.Share), format.Times(s.Load))
	}
	if !state.Held {
		e.UI.Tip(shape.Around(e.UI.Pointer(), 24, 32), text)
	}
}
