package result

import (
	"context"
	"fmt"
	"io"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/model/advice"
	"ringscope/viz/internal/model/review"
	"ringscope/viz/internal/model/scenario"
)

// Assess asks for a ring's findings.
type Assess struct {
	Ring scenario.Ring
	// From is v1, if Ring is the end of a change.
	From scenario.Ring
	// MaxLoad is the limit on the busiest server, or scenario.NoLoadLimit.
	MaxLoad float64
}

// A ReviewedRing is a ring's findings, and its loads as keys meet them.
type ReviewedRing struct {
	*review.Assessment
	Measurement *Measurement
}

// Describe asks what differs between two rings, in words.
type Describe struct{ From, To scenario.Ring }

// Drill asks who inherits when a server or a zone is lost: each in turn, or Only one.
type Drill struct {
	Ring scenario.Ring
	Loss scenario.Loss
	Only string
}

// Replay asks for the load that the keys of a traffic file put on a ring.
type Replay struct {
	Ring scenario.Ring
	Keys KeyFile
}

// A KeyFile is a traffic file. The zero KeyFile is none.
type KeyFile struct {
	Name, Content string
	// Stream, of about Size bytes, replaces Content in a command. It cannot cross to a worker.
	Stream io.Reader
	Size   int64
}

func init() {
	register(Assess{}, &ReviewedRing{})
	register(Describe{}, &review.Description{})
	register(Drill{}, &review.Drill{})
	register(Replay{}, &review.Traffic{})
}

// subject measures a ring for review. The Measurement has the subject's Stats, and no picture.
func (w *Work) subject(ctx context.Context, spec scenario.Ring, from, to float64) (*review.Subject, *Measurement, error) {
	r, err := w.Ring(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	m, err := w.Measure(ctx, spec, from, to)
	if err != nil {
		return nil, nil, err
	}
	subject, err := review.NewSubject(ctx, spec, r, m.Stats)
	if err != nil {
		return nil, nil, err
	}
	reached := *m
	reached.Stats, reached.Regions, reached.Lanes = subject.Stats(), nil, nil
	if reached.Stats != m.Stats {
		reached.ByLoad = byLoad(r.Config().Servers, reached.Stats)
	}
	return subject, &reached, nil
}

// measuredSubject is subject for work that theory cannot stand in for.
func (w *Work) measuredSubject(ctx context.Context, spec scenario.Ring, from, to float64) (*review.Subject, *Measurement, error) {
	subject, m, err := w.subject(ctx, spec, from, to)
	if err != nil {
		return nil, nil, err
	}
	return subject, m, m.Unmeasured()
}

// assess finds a ring's troubles, and holds it to a limit on the busiest server.
func (w *Work) assess(ctx context.Context, subject *review.Subject, maxLoad, from, to float64) (*review.Assessment, error) {
	a, err := subject.Assess(ctx, w.between(from, to))
	if err != nil {
		return nil, err
	}
	return a, subject.HoldTo(maxLoad, a, func() (review.Remedy, error) {
		job := Advise{Ring: a.Ring, Target: advice.Target{Goal: scenario.GoalLoad, Limit: maxLoad}, Check: true}
		c, err := job.counsel(ctx, w, func(any) {})
		// An ideal ring that stands in for a system with no dial is no fix for it.
		if err != nil || !c.Met || c.Verdict == Missed || c.Option.Ring.System == ring.Ideal && a.Ring.System != ring.Ideal {
			return review.Remedy{}, err
		}
		return review.Remedy{Label: c.Option.Action(a.Ring), Ring: c.Option.Ring, MeasuredLoad: c.Found}, nil
	})
}

func (j Assess) run(ctx context.Context, w *Work) (any, error) {
	subject, m, err := w.subject(ctx, j.Ring, 0, 0.9)
	if err != nil {
		return nil, err
	}
	assessment, err := w.assess(ctx, subject, j.MaxLoad, 0.9, 1)
	if err == nil && j.From != (scenario.Ring{}) && len(assessment.Findings) > 0 {
		var v1 *ring.Ring
		if v1, err = w.Build(j.From); err == nil {
			err = assessment.MovingFrom(v1)
		}
	}
	return &ReviewedRing{assessment, m}, err
}

// Peaks returns what a verdict needs of the rollouts, for an origin of a capacity.
func (r *Rollouts) Peaks(capacity float64) *review.Origin {
	planned, _ := r.Chosen.Origin.Peak()
	atOnce, _ := r.Standard[0].Origin.Peak()
	worst, _ := r.Chosen.WorstOrigin.Peak()
	return &review.Origin{WorstSite: worst, Strategy: r.Chosen.Strategy, Planned: planned, AtOnce: atOnce, Capacity: capacity}
}

func (j Describe) run(context.Context, *Work) (any, error) {
	description := review.DescribeChange(j.From, j.To)
	return &description, nil
}

func (j Drill) run(ctx context.Context, w *Work) (any, error) {
	subject, _, err := w.measuredSubject(ctx, j.Ring, 0, 0.1)
	if err != nil {
		return nil, err
	}
	return subject.Drill(ctx, j.Loss, j.Only, w.between(0.1, 1))
}

func (j Replay) run(ctx context.Context, w *Work) (any, error) {
	keys, err := j.Keys.read(ctx, w.between(0, 0.6))
	if err != nil {
		return nil, err
	}
	subject, _, err := w.measuredSubject(ctx, j.Ring, 0.6, 0.7)
	if err != nil {
		return nil, err
	}
	return subject.Replay(ctx, keys, w.between(0.7, 1))
}

func (f KeyFile) read(ctx context.Context, progress review.Progress) (*review.Keys, error) {
	if f.Stream == nil {
		f.Stream, f.Size = strings.NewReader(f.Content), int64(len(f.Content))
	}
	keys, err := review.ReadKeys(ctx, f.Stream, f.Size, progress)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return keys, nil
}
