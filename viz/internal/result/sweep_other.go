//go:build !js

package result

import (
	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

// sweep measures a ring; the engine already spreads the work over the cores.
func (w Work) sweep(_ scenario.Ring, r *ring.Ring, bins int) (*ring.Stats, error) {
	return r.Measure(w, ring.Options{Bins: bins, Progress: w.Progress})
}
