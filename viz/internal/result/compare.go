package result

import (
	"context"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

// movedBins is how finely a Comparison says where on the ring keys move.
const movedBins = 512

// Compare asks which keys change server between two rings.
type Compare struct{ From, To scenario.Ring }

// A Comparison is two measured rings, and what moves from one to the other.
type Comparison struct {
	From, To *Measurement
	// Predicted is the fraction of keys that theory expects to move.
	Predicted float64
	// Diff is nil if a ring is past ring.MaxPoints, and while huge rings are being swept.
	Diff *ring.Diff
}

// Uncompared says why a finished Comparison has no Diff, or returns nil.
func (c *Comparison) Uncompared() error {
	if c.Diff == nil {
		return TooLarge(max(c.From.Prediction.Generated, c.To.Prediction.Generated))
	}
	return nil
}

// A DiffSummary is a Comparison as `diff --json` gives it. Its keys are a promise.
type DiffSummary struct {
	Moved                 float64 `json:"moved"`
	MovedBetweenSurvivors float64 `json:"moved_between_survivors"`
	MovedTheory           float64 `json:"moved_theory"`
	// SampledKeys and Margin are 0 where the figures are exact.
	SampledKeys int             `json:"sampled_keys"`
	Margin      float64         `json:"margin"`
	Changes     []ChangeSummary `json:"changes"`
	Flows       []FlowSummary   `json:"flows"`
	// FlowsPartial says that the shares of Flows are lower bounds.
	FlowsPartial bool    `json:"flows_partial"`
	From         Summary `json:"from"`
	To           Summary `json:"to"`
}

// A ChangeSummary is one server of a DiffSummary.
type ChangeSummary struct {
	Name   string  `json:"name"`
	Gained float64 `json:"gained"`
	Lost   float64 `json:"lost"`
}

// A FlowSummary is one flow of a DiffSummary.
type FlowSummary struct {
	From  string  `json:"from"`
	To    string  `json:"to"`
	Share float64 `json:"share"`
}

// Summary returns the figures of a Comparison that has a Diff.
func (c *Comparison) Summary() DiffSummary {
	d := c.Diff
	summary := DiffSummary{
		Moved: d.Moved, MovedBetweenSurvivors: d.MovedBetweenSurvivors, MovedTheory: c.Predicted,
		SampledKeys: d.Sampled, Margin: d.Margin, Flows: []FlowSummary{}, FlowsPartial: d.FlowsPartial,
		From: c.From.Summary(), To: c.To.Summary(),
	}
	for _, s := range d.Servers {
		summary.Changes = append(summary.Changes, ChangeSummary{s.Name, s.Gained, s.Lost})
	}
	for _, f := range d.Flows {
		summary.Flows = append(summary.Flows, FlowSummary{d.Servers[f.From].Name, d.Servers[f.To].Name, f.Share})
	}
	return summary
}

// ByChange lists the places in Diff.Servers, those that gain and lose the most first.
func (c *Comparison) ByChange() []int32 {
	servers := c.Diff.Servers
	return sortedBy(len(servers), func(i int) float64 { return -servers[i].Gained - servers[i].Lost })
}

func init() { register(Compare{}, &Comparison{}) }

func (j Compare) run(ctx context.Context, w *Work) (any, error) { return w.Compare(ctx, j, 0, 1) }

// rings is Ring for both sides.
func (j Compare) rings(ctx context.Context, w *Work) (v1, v2 *ring.Ring, err error) {
	if v1, err = w.Ring(ctx, j.From); err != nil {
		return nil, nil, err
	}
	v2, err = w.Ring(ctx, j.To)
	return v1, v2, err
}

func (j Compare) predict(v1, v2 *ring.Ring) *Comparison {
	return &Comparison{From: predict(j.From, v1), To: predict(j.To, v2), Predicted: ring.PredictMoved(v1, v2)}
}

// Compare returns the Comparison of two rings, as the part of the job from one fraction to another.
func (w *Work) Compare(ctx context.Context, j Compare, from, to float64) (*Comparison, error) {
	v1, v2, err := j.rings(ctx, w)
	if err != nil {
		return nil, err
	}
	if max(pointsOf(v1), pointsOf(v2)) > ring.MaxPoints {
		return j.predict(v1, v2), nil
	}
	// Each ring is swept twice: once alone, and once beside the other.
	half := (from + to) / 2
	between := from + (half-from)*float64(pointsOf(v1))/float64(max(pointsOf(v1)+pointsOf(v2), 1))
	c := &Comparison{Predicted: ring.PredictMoved(v1, v2)}
	if c.From, err = w.Measure(ctx, j.From, from, between); err != nil {
		return nil, err
	}
	if c.To, err = w.Measure(ctx, j.To, between, half); err != nil {
		return nil, err
	}
	// v1 is the measurement to keep: it is on show in every view, and v2 is what gets edited.
	w.server.keepMeasured(c.From)

	options := w.Options(half, to)
	options.Bins = movedBins
	if c.Diff, err = ring.Compare(ctx, v1, v2, options); err != nil {
		return nil, err
	}
	return c, nil
}
