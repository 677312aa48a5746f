package view

import (
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/ui"
)

// Selection is the server that is highlighted in every picture.
type Selection struct {
	camera               *scenario.Camera
	hovered, nextHovered string
}

// Hover highlights a server for the next pass.
func (s *Selection) Hover(name string) { s.nextHovered = name }

// Select selects a server, or deselects it if it is already selected.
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
