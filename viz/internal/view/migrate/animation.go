package migrate

import (
	"time"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

const (
	// Keys start at different times within startSpread, and each takes moveTime, so that they look like a stream.
	startSpread = 700 * time.Millisecond
	moveTime    = 900 * time.Millisecond
	// tailDelay is how far a key's tail lags behind it, as a fraction of moveTime.
	tailDelay = 0.22
	// maxDialChanges limits the work per key while the timeline is dragged.
	maxDialChanges = 6
)

// An animation remembers the latest changes of the dials. Any key's place between
// the rings follows from these, so no state is kept per key.
type animation struct {
	settled rollout.Routing
	changes []dialChange
	sites   int
	started bool
}

type dialChange struct {
	dials rollout.Routing
	at    time.Duration
	// age is the time since at, in units of moveTime.
	age float64
}

// update records the dials of this pass, and drops changes whose animation has ended.
func (a *animation) update(e *view.Env) {
	dials, latest := dialsNow(e), a.settled
	if len(a.changes) > 0 {
		latest = a.changes[len(a.changes)-1].dials
	}
	if dials != latest {
		a.changes = append(a.changes, dialChange{dials: dials, at: e.UI.Now})
	}
	for len(a.changes) > 0 && (!a.started || e.UI.ReducedMotion || len(a.changes) > maxDialChanges || e.UI.Now-a.changes[0].at > startSpread+moveTime*5/4) {
		a.settled, a.changes = a.changes[0].dials, a.changes[1:]
	}
	for i := range a.changes {
		a.changes[i].age = float64(e.UI.Now-a.changes[i].at) / float64(moveTime)
		e.UI.Redraw()
	}
	a.sites, a.started = e.Scenario.Migrate.Workload.Sites, true
}

// siteOf spreads the drawn keys evenly over the data centers.
func (a *animation) siteOf(k *result.MovingKey) int { return int(k.Serial % uint32(a.sites)) }

func (a *animation) progress(k *result.MovingKey) chart.KeyProgress {
	return a.progressIn(k, a.siteOf(k))
}

func (a *animation) progressIn(k *result.MovingKey, site int) chart.KeyProgress {
	version := a.settled.Choose(site, k.Bucket)
	f := chart.KeyProgress{Now: float64(version), Before: float64(version)}
	for i := range a.changes {
		next := a.changes[i].dials.Choose(site, k.Bucket)
		if next == version {
			continue
		}
		elapsed := a.changes[i].age - chart.Jitter(k)*float64(startSpread)/float64(moveTime)
		f.Now += float64(next-version) * chart.Smoothstep(elapsed)
		f.Before += float64(next-version) * chart.Smoothstep(elapsed-tailDelay)
		version = next
	}
	return f
}
