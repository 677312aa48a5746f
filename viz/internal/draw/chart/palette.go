// Package chart draws rings and plots as shapes. It takes no input, so the same
// pictures go to the screen and into reports.
package chart

import (
	"slices"

	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/model/scenario"
)

// A Palette says how each server of a ring looks. A server is its index in
// the roster, or -1 for none.
type Palette struct {
	Theme           *theme.Theme
	Roster          *scenario.Roster
	Busiest, Idlest int
	// Lit is the server that is hovered or selected.
	Lit int
}

// A theme has one color for each that a roster can give.
var _ [scenario.Colors]shape.Color = theme.Theme{}.Servers

// Colorful reports whether the fleet is small enough for a color each.
func (p Palette) Colorful() bool { return p.Roster.Len() <= scenario.Colors }

// Marked reports whether a server has a color, and not a grey.
func (p Palette) Marked(server int) bool {
	return server >= 0 && (p.Colorful() || server == p.Lit || server == p.Busiest || server == p.Idlest)
}

// Own returns a server's color, whichever server is lit.
func (p Palette) Own(server int) shape.Color {
	t := p.Theme
	switch {
	case server < 0:
		return t.Well
	case p.Colorful():
		return t.Servers[p.Roster.Color(server)]
	case server == p.Busiest:
		return t.Servers[5]
	case server == p.Idlest:
		return t.Servers[2]
	case server == p.Lit:
		return t.Accent
	}
	// A few shades, so that neighboring regions can be told apart.
	return t.PaleGrey.Mix(t.Grey, float64(server*7%4)/4)
}

// Color returns a server's color, paler while another of a small fleet is lit.
func (p Palette) Color(server int) shape.Color {
	if p.Lit >= 0 && server != p.Lit && p.Colorful() {
		return p.Own(server).Mix(p.Theme.Card, 0.62)
	}
	return p.Own(server)
}

// Tag returns a server's short label.
func (p Palette) Tag(server int) string {
	if server < 0 {
		return "no server"
	}
	return p.Roster.Tag(server)
}

// Name returns a server's tag and name.
func (p Palette) Name(server int) string {
	if server < 0 {
		return p.Tag(server)
	}
	return p.Tag(server) + " " + p.Roster.At(server).Name
}

// FitName returns as much of a server's name as fits in a width, or "" if too little of it would show.
func (p Palette) FitName(server int, style shape.Style, width float64) string {
	const minWidth = 84
	if width < minWidth {
		return style.First(width, p.Roster.ShortNames(server)...)
	}
	return style.Best(width, p.Roster.ShortNames(server)...)
}

// Role returns a server's tag, followed in a large fleet by "busiest" or "idlest" if it is.
func (p Palette) Role(server int) string {
	switch {
	case p.Colorful():
	case server == p.Busiest:
		return p.Tag(server) + " busiest"
	case server == p.Idlest:
		return p.Tag(server) + " idlest"
	}
	return p.Tag(server)
}

// LaneServers returns the servers that get a lane of their own.
func (p Palette) LaneServers() []int {
	var servers []int
	if p.Colorful() {
		for i := range p.Roster.Len() {
			servers = append(servers, i)
		}
		return servers
	}
	for _, server := range []int{p.Busiest, p.Idlest, p.Lit} {
		if server >= 0 && !slices.Contains(servers, server) {
			servers = append(servers, server)
		}
	}
	return servers
}
