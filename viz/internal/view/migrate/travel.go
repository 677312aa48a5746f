package migrate

import (
	"time"

	"ringscope/viz/internal/draw/chart"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/model/rollout"
	"ringscope/viz/internal/result"
	"ringscope/viz/internal/view"
)

const (
	// Keys set out over departures, and each takes flightTime, so that a stage is seen as a stream.
	departures = 700 * time.Millisecond
	flightTime = 900 * time.Millisecond
	// tailPart is how far behind a key its tail ends, as a part of flightTime.
	tailPart = 0.22
	// maxTurns bounds the work for one key while the moment is dragged.
	maxTurns = 6
)

// A travel remembers the latest turns of the dials, from which any key's place
// between the rings follows. So nothing is kept for each key.
type travel struct {
	settled rollout.Dials
	turns   []turn
	sites   int
	begun   bool
}

type turn struct {
	dials rollout.Dials
	at    time.Duration
	// age is the time since then, in flights.
	age float64
}

// follow notes the dials of this pass.
func (t *travel) follow(e *view.Env) {
	dials, latest := dialsNow(e), t.settled
	if len(t.turns) > 0 {
		latest = t.turns[len(t.turns)-1].dials
	}
	if dials != latest {
		t.turns = append(t.turns, turn{dials: dials, at: e.UI.Now})
	}
	for len(t.turns) > 0 && (!t.begun || e.UI.ReducedMotion || len(t.turns) > maxTurns || e.UI.Now-t.turns[0].at > departures+flightTime*5/4) {
		t.settled, t.turns = t.turns[0].dials, t.turns[1:]
	}
	for i := range t.turns {
		t.turns[i].age = float64(e.UI.Now-t.turns[i].at) / float64(flightTime)
		e.UI.Redraw()
	}
	t.sites, t.begun = e.Scenario.Migrate.Workload.Sites, true
}

// siteOf spreads the drawn keys evenly over the data centers.
func (t *travel) siteOf(k *result.MovingKey) int { return int(k.Serial % uint32(t.sites)) }

func (t *travel) flight(k *result.MovingKey) chart.Flight { return t.flightIn(k, t.siteOf(k)) }

func (t *travel) flightIn(k *result.MovingKey, site int) chart.Flight {
	version := t.settled.Choose(site, k.Bucket)
	f := chart.Flight{Now: float64(version), Before: float64(version)}
	for i := range t.turns {
		next := t.turns[i].dials.Choose(site, k.Bucket)
		if next == version {
			continue
		}
		flown := t.turns[i].age - chart.Scatter(k)*float64(departures)/float64(flightTime)
		f.Now += float64(next-version) * smooth(flown)
		f.Before += float64(next-version) * smooth(flown-tailPart)
		version = next
	}
	return f
}

func smooth(x float64) float64 {
	x = shape.Clamp(x, 0, 1)
	return x * x * (3 - 2*x)
}
