package review

import (
	"fmt"
	"math"
	"slices"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

// fix returns the change to another ring. If the engine refuses that ring, the
// Fix has no label and the figures stay as they are.
func (s *Subject) fix(label string, to scenario.Ring) Fix {
	engine, err := ring.New(to.Config())
	if err != nil || to == s.spec {
		return Fix{Predicted: predicted(s.prediction)}
	}
	return Fix{Label: label, Ring: to, Predicted: predicted(engine.Predict()), Moved: ring.PredictMoved(s.engine, engine)}
}

// MovingFrom has the fixes count the keys that they move from v1, where the assessed ring is only a proposal.
func (a *Assessment) MovingFrom(v1 *ring.Ring) error {
	for i := range a.Findings {
		fix := &a.Findings[i].Fix
		if fix.Label == "" {
			continue
		}
		fixed, err := ring.New(fix.Ring.Config())
		if err != nil {
			return err
		}
		fix.Moved = ring.PredictMoved(v1, fixed)
	}
	return nil
}

func scaled(n int, factor float64) int { return max(int(math.Round(float64(n)*factor)), 1) }

// withFewerPoints returns the ring with about factor times the points, and what
// to call that change. It turns k where it can, since that keeps the weights' ratios exact.
func (s *Subject) withFewerPoints(factor float64) (label string, to scenario.Ring) {
	if to = s.spec; to.Accepts("k") && float64(to.K)*factor >= 1 {
		to.K = scaled(to.K, factor)
		return "Lower k to " + format.Count(to.K), to
	}
	lightest, heaviest := s.weightRange()
	if whole := math.Round(float64(lightest) * factor); whole >= 1 {
		factor = whole / float64(lightest) // keeps multiples of the lightest weight exact
	}
	label = fmt.Sprintf("Scale the weights to %s–%s", format.Count(scaled(lightest, factor)), format.Count(scaled(heaviest, factor)))
	if lightest == heaviest {
		label = "Lower the weights to " + format.Count(scaled(lightest, factor))
	}
	return label, s.spec.Reweighted(func(weight int) int { return scaled(weight, factor) })
}

func (s *Subject) weightRange() (lightest, heaviest int) {
	byWeight := func(a, b fleet.Server) int { return a.Weight - b.Weight }
	return slices.MinFunc(s.servers, byWeight).Weight, slices.MaxFunc(s.servers, byWeight).Weight
}

// meanPoints is how many points the average server on the ring has.
func (s *Subject) meanPoints() float64 { return float64(s.prediction.Generated) / float64(s.placed()) }

// placed counts the servers whose points are on the ring, which in nginx includes those that are down.
func (s *Subject) placed() int {
	if s.spec.System == ring.Nginx {
		return len(s.servers)
	}
	return len(s.up)
}
