package result

import (
	"context"

	"ringscope/ring"
	"ringscope/viz/internal/model/review"
	"ringscope/viz/internal/model/scenario"
)

// A ReportFormat is a kind of report file, by its extension.
type ReportFormat string

// The formats of a report.
const (
	HTML     ReportFormat = "html"
	Markdown ReportFormat = "md"
)

// Report asks for the design-review report on a scenario.
type Report struct {
	Scenario scenario.Scenario
	Link     string
	Format   ReportFormat
	Keys     KeyFile
	// Source and TargetSource name the files that v1 and v2 were read from, if any.
	Source, TargetSource string
	// Notes are what the readers said of the fleet files, one to a line.
	Notes string
}

// A ReportFile is a finished report.
type ReportFile struct {
	Content  string
	Headline string
	// Failures says which limits were passed, or is empty.
	Failures string
}

// Evidence is all that a report says.
type Evidence struct {
	Report
	Verdict review.Verdict
	// Rings holds the only ring, or v1 and v2. Drills and Traffic are of the last.
	Rings   []ReviewedRing
	Drills  []*review.Drill
	Traffic *review.Traffic
	// Change, what theory predicts of its Diff, and Rollouts are zero without a change.
	review.Change
	PredictedMoved float64
	Rollouts       *Rollouts
}

func init() { register(Report{}, &ReportFile{}) }

func (Report) needsDocuments() {}

func (j Report) run(ctx context.Context, w *Work) (any, error) {
	e := &Evidence{Report: j}
	// A fault in the keys, or a ring past the limit, should not wait for a long sweep.
	var keys *review.Keys
	var err error
	if j.Keys.Name != "" {
		if keys, err = j.Keys.read(ctx, w.between(0, 0.1)); err != nil {
			return nil, err
		}
	}
	specs := []scenario.Ring{j.Scenario.Ring}
	if to := j.Scenario.Reviewed(); to != j.Scenario.Ring {
		specs = append(specs, to)
	}
	for _, spec := range specs {
		r, err := w.Build(spec)
		if err != nil {
			return nil, err
		}
		if points := pointsOf(r); points > ring.MaxPoints {
			return nil, TooLarge(points)
		}
	}

	var subject *review.Subject
	for i, spec := range specs {
		from, to := 0.1+0.3*float64(i)/float64(len(specs)), 0.1+0.3*float64(i+1)/float64(len(specs))
		var reviewed ReviewedRing
		if subject, reviewed.Measurement, err = w.subject(ctx, spec, from, to); err != nil {
			return nil, err
		}
		if reviewed.Assessment, err = w.assess(ctx, subject, j.Scenario.Review.Limits.MaxLoad, to, to); err != nil {
			return nil, err
		}
		e.Rings = append(e.Rings, reviewed)
	}
	if err := e.stress(ctx, w, subject, keys); err != nil {
		return nil, err
	}
	if len(specs) > 1 {
		if err := e.migrate(ctx, w); err != nil {
			return nil, err
		}
	}
	e.Verdict = review.Judge(e.Rings[0].Assessment, e.Rings[len(specs)-1].Assessment, e.Change, j.Scenario.Review.Limits)
	content, err := w.server.documents.Report(e)
	return &ReportFile{content, e.Verdict.Headline, e.Verdict.Failures()}, err
}

// stress adds the drills, and the traffic if there are keys.
func (e *Evidence) stress(ctx context.Context, w *Work, subject *review.Subject, keys *review.Keys) error {
	for i, loss := range []scenario.Loss{scenario.LoseServer, scenario.LoseZone} {
		drill, err := subject.Drill(ctx, loss, "", w.between(0.4+0.15*float64(i), 0.55+0.15*float64(i)))
		if err != nil {
			return err
		}
		if drill.Possible > 0 {
			e.Drills = append(e.Drills, drill)
		}
	}
	var err error
	if keys != nil {
		e.Traffic, err = subject.Replay(ctx, keys, w.between(0.7, 0.75))
	}
	return err
}

// migrate adds what the change moves and what it costs the origin. Both rings are measured already.
func (e *Evidence) migrate(ctx context.Context, w *Work) error {
	simulation := SimulationOf(e.Scenario)
	v1, v2, err := simulation.Migration.Rings.rings(ctx, w)
	if err != nil {
		return err
	}
	if err := e.Rings[1].MovingFrom(v1); err != nil {
		return err
	}
	e.Description = review.DescribeChange(e.Rings[0].Ring, e.Rings[1].Ring)
	e.PredictedMoved = ring.PredictMoved(v1, v2)
	if e.Diff, err = ring.Compare(ctx, v1, v2, w.Options(0.75, 0.9)); err != nil {
		return err
	}
	if e.Rollouts, err = w.Simulate(ctx, simulation, 0.9, 1); err != nil {
		return err
	}
	e.Origin = e.Rollouts.Peaks(e.Scenario.Migrate.Capacity)
	return nil
}
