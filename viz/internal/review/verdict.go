package review

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/scenario"
)

// A Grade is a verdict in one word.
type Grade int

// The grades, best first.
const (
	Sound   Grade = iota
	Caution       // within the limits, with a finding graver than a note
	Failed        // past a limit
)

// A Verdict judges the ring that a change ends on, or a ring by itself.
type Verdict struct {
	Grade             Grade
	Headline, Summary string
	Checks            []Check
	// Findings are those of the judged ring, then those that the change resolves.
	Findings []Judged
}

// A Check is one limit and how the ring did against it.
type Check struct {
	Passed bool
	Text   string
}

// Status says what a change does to a finding. It is empty if there is no change.
type Status string

// The statuses.
const (
	Remains  Status = "in v1 and v2"
	New      Status = "new in v2"
	Resolved Status = "resolved by v2"
)

// Judged is a finding with its Status.
type Judged struct {
	Finding
	Status Status
}

// Judge gives the verdict on a change. For a ring by itself, after is before and
// diff is nil; diff is nil too if a ring is too large to compare.
func Judge(before, after *Assessment, diff *ring.Diff, limits scenario.Limits) Verdict {
	v := Verdict{Findings: judgeFindings(before, after), Summary: summarize(before, after, diff)}
	if limits.MaxLoad != scenario.NoLoadLimit {
		v.check(after.Found.MaxLoad, limits.MaxLoad, 1, "×", "the busiest server is "+predictedly(after)+"at %s, %s the limit of %s")
	}
	switch {
	case limits.MaxMoved == scenario.NoMovedLimit:
	case diff != nil:
		v.check(diff.Moved, limits.MaxMoved, 100, "%", "%s of keys move, %s the limit of %s")
	case before.Ring == after.Ring:
		v.Checks = append(v.Checks, Check{true, "no keys move, as nothing changes"})
	default:
		v.Checks = append(v.Checks, Check{false, "the rings are too large to count the keys that move"})
	}

	grave := 0
	for _, f := range after.Findings {
		if f.Severity > Note {
			grave++
		}
	}
	switch failures := v.Failures(); {
	case failures != "":
		v.Grade, v.Headline = Failed, "Fails: "+failures
	case grave > 0:
		v.Grade, v.Headline = Caution, "Needs attention: "
		if len(v.Checks) > 0 {
			v.Headline = "Within the limits, but "
		}
		v.Headline += lowerFirst(after.Findings[0].Title)
		if grave > 1 {
			v.Headline += " (and " + format.Plural(grave-1, "more finding") + ")"
		}
	case len(v.Checks) > 0:
		v.Headline = "Passes: within the limits"
	default:
		v.Headline = "No problems found"
	}
	if notes := len(after.Findings); v.Grade == Sound && notes > 0 {
		v.Headline += ", with " + format.Plural(notes, "note")
	}
	return v
}

// check compares a value with its limit. wording takes the value, "within" or "over", and the limit.
func (v *Verdict) check(value, limit, scale float64, unit, wording string) {
	const roundingError = 1e-12
	passed, relation := value <= limit+roundingError, "within"
	digits := 3
	if !passed {
		relation = "over"
		// A value just over its limit must not read the same.
		for digits < 12 && format.Digits(scale*value, digits) == format.Digits(scale*limit, digits) {
			digits++
		}
	}
	limitText := strconv.FormatFloat(scale*limit, 'f', -1, 32)
	v.Checks = append(v.Checks, Check{passed, fmt.Sprintf(wording, format.Digits(scale*value, digits)+unit, relation, limitText+unit)})
}

// Failures says which limits were passed, or is empty.
func (v Verdict) Failures() string {
	var failed []string
	for _, c := range v.Checks {
		if !c.Passed {
			failed = append(failed, c.Text)
		}
	}
	return strings.Join(failed, "; ")
}

func lowerFirst(title string) string { return strings.ToLower(title[:1]) + title[1:] }

func predictedly(a *Assessment) string {
	if a.Measured {
		return ""
	}
	return "predicted "
}

func judgeFindings(before, after *Assessment) []Judged {
	has := func(a *Assessment, kind Kind) bool {
		return slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.Kind == kind })
	}
	var all []Judged
	for _, f := range after.Findings {
		judged := Judged{Finding: f}
		switch {
		case before.Ring == after.Ring:
		case has(before, f.Kind):
			judged.Status = Remains
		default:
			judged.Status = New
		}
		all = append(all, judged)
	}
	for _, f := range before.Findings {
		if !has(after, f.Kind) {
			f.Fix = Fix{}
			all = append(all, Judged{f, Resolved})
		}
	}
	return all
}

func formerly(write func(float64) string, was, is float64) string {
	if write(was) == write(is) {
		return " as before"
	}
	return " (" + write(was) + " before)"
}

func summarize(before, after *Assessment, diff *ring.Diff) string {
	was, is := before.Found, after.Found
	busiest := "the busiest server"
	if after.Measured {
		busiest += ", " + after.Busiest + ","
	}
	var text string
	if before.Ring == after.Ring {
		text = fmt.Sprintf("With %s on %s, %s carries %s its fair share. The ring takes %s.",
			format.Plural(after.Up, "server"), after.Ring.Info().Title, busiest, format.Times(is.MaxLoad), format.Bytes(is.Bytes))
	} else {
		text = fmt.Sprintf("After the change %s carries %s its fair share%s, and the ring takes %s%s.", busiest,
			format.Times(is.MaxLoad), formerly(format.Times, was.MaxLoad, is.MaxLoad), format.Bytes(is.Bytes), formerly(format.Bytes, was.Bytes, is.Bytes))
	}
	if diff != nil {
		text += " " + format.Percent(diff.Moved) + " of keys change server."
	}
	if !before.Measured || !after.Measured {
		text += " Past " + format.Count(ring.MaxPoints) + " points, these figures are theory alone."
	}
	return text
}
