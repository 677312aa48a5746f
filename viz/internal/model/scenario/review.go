package scenario

import (
	"fmt"
	"strings"
)

// Review holds the choices of the Review view. Loaded keys are no part of it,
// so that they never reach a link.
type Review struct {
	Limits Limits
	// Drill is what the drills lose, and Zone the zone whose loss is shown.
	Drill Loss
	Zone  string
}

// Limits are what a review checks a ring and a change against.
type Limits struct {
	// MaxLoad is the highest load that a server may have, or NoLoadLimit.
	MaxLoad float64
	// MaxMoved is the fraction of keys that may change server, or NoMovedLimit.
	MaxMoved float64
}

// The values of Limits that check nothing.
const (
	NoLoadLimit  = 0
	NoMovedLimit = 1
)

// HighestLoadLimit is the most that Limits.MaxLoad can be.
const HighestLoadLimit = 1000

// A Loss is what a drill takes down.
type Loss string

// The kinds of drill.
const (
	LoseServer Loss = "server"
	LoseZone   Loss = "zone"
)

func defaultReview() Review {
	return Review{Limits: Limits{MaxLoad: NoLoadLimit, MaxMoved: NoMovedLimit}, Drill: LoseServer}
}

func (r *Review) settings() []setting {
	return append(r.Limits.settings(), choice("drill", &r.Drill, LoseServer, LoseZone), text("drill-zone", &r.Zone))
}

func (l *Limits) settings() []setting {
	moved := decimal("max-moved", &l.MaxMoved, 0, 1)
	setFraction := moved.set
	moved.set = func(value string) error {
		fraction := value
		if percent, ok := strings.CutSuffix(value, "%"); ok {
			fraction = percent + "e-2"
		}
		if setFraction(fraction) != nil {
			return fmt.Errorf("must be a fraction from 0 to 1 or a percentage, such as 0.1 or 10%%, not %s", quote(value))
		}
		return nil
	}
	return []setting{decimal("max-load", &l.MaxLoad, 1, HighestLoadLimit), moved}
}

// With returns l with the max-load and max-moved of settings applied.
func (l Limits) With(settings Settings) (Limits, error) {
	err := take(settings, l.settings())
	return l, err
}

// Reviewed returns the ring that a review judges: v2 if a change is chosen, else the only ring.
func (s Scenario) Reviewed() Ring { return new(Cache).Reviewed(s) }
