// Package migrate is the Migrate view.
package migrate

import (
	"ringscope/viz/internal/shape"
	"ringscope/viz/internal/ui"
	"ringscope/viz/internal/view"
)

// View is the Migrate view.
type View struct{}

// New returns the view.
func New() *View { return &View{} }

// Controls fills the side panel.
func (v *View) Controls(e *view.Env, col *ui.Column) { e.RingControls().System(col) }

// Scene fills r.
func (v *View) Scene(_ *view.Env, r shape.Rect) float64 { return r.H }

// Shortcuts lists the view's keys.
func (v *View) Shortcuts(*view.Env) []view.Shortcut { return nil }
