package view

import (
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
)

// Selection is the one server that is lit in every picture.
type Selection struct {
	camera               *scenario.Camera
	hovered, nextHovered string
}

// Hover lights a server everywhere while the pointer is on it.
func (s *Selection) Hover(name string) { s.nextHovered = name }

// Select keeps a server lit, or lets go of it if it already is.
func (s *Selection) Select(name string) {
	if s.camera.Selected == name {
		name = ""
	}
	s.camera.Selected = name
}

// Point hovers a server, and on a click selects it.
func (s *Selection) Point(state ui.Response, name string) {
	if state.Hovered {
		s.Hover(name)
	}
	if state.Clicked {
		s.Select(name)
	}
}

// Lit returns the name of the server that is hovered, or else selected.
func (s *Selection) Lit() string {
	if s.hovered != "" {
		return s.hovered
	}
	return s.camera.Selected
}
