package review

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
)

// A Grade is a verdict in one word.
type Grade int

// The grades, best first.
const (
	Sound   Grade = iota
	Caution       // within the limits, with a finding more severe than a note, or a change that needs care
	Failed        // past a limit
	Pending       // nothing is wrong so far, but the rollout is yet to be simulated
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
	// Breaks names the limits that its fix is predicted to break.
	Breaks []string
}

// Judge gives the verdict on a change. For a ring by itself, after is before.
func Judge(before, after *Assessment, change Change, limits scenario.Limits) Verdict {
	diff := change.Diff
	v := Verdict{Findings: judgeFindings(before, after, limits), Summary: summarize(before, after, change)}
	if limits.MaxLoad != scenario.NoLoadLimit {
		v.check(after.Found.MaxLoad, limits.MaxLoad, 1, "×", "the busiest server is "+predictedWord(after)+"at %s, %s the limit of %s")
	}
	switch {
	case limits.MaxMoved == scenario.NoMovedLimit:
	case diff != nil:
		v.check(diff.Moved, limits.MaxMoved, 100, "%", "%s of keys move, %s the limit of %s")
		if !within(diff.Moved, limits.MaxMoved) {
			v.Findings = slices.Insert(v.Findings, 0, Judged{Finding: tooManyMoves(diff, limits.MaxMoved), Status: New})
		}
	case before.Ring == after.Ring:
		v.Checks = append(v.Checks, Check{true, "no keys move, as nothing changes"})
	default:
		v.Checks = append(v.Checks, Check{false, "the rings are too large to count the keys that move"})
	}

	concerns, detail := change.concerns()
	concerns, v.Summary = append(mostSevere(v.Findings), concerns...), v.Summary+detail
	switch failures := v.Failures(); {
	case failures != "":
		v.Grade, v.Headline = Failed, "Fails: "+failures
	case len(concerns) > 0:
		v.Grade, v.Headline = Caution, "Needs attention: "
		if len(v.Checks) > 0 {
			v.Headline = "Within the limits, but "
		}
		v.Headline += strings.Join(concerns, "; ")
	case diff != nil && change.Origin == nil:
		v.Grade, v.Headline = Pending, "Simulating the rollout…"
	case len(v.Checks) > 0:
		v.Headline = "Passes: within the limits"
	default:
		v.Headline = "No problems found"
	}
	for _, f := range v.Findings {
		switch {
		case f.Kind != OverLimit:
		case f.Status == Resolved:
			v.Summary += " Without the change, the busiest server is over its limit."
		case f.Fix.Label != "":
			v.Summary += " Recommended: " + lowerFirst(f.Fix.Label) + ", which meets the limit with a margin."
		}
	}
	if notes := len(after.Findings); v.Grade == Sound && notes > 0 {
		v.Headline += ", with " + format.Plural(notes, "note")
	}
	return v
}

// mostSevere names the first finding that is more severe than a note, if any is, and counts the others.
func mostSevere(findings []Judged) []string {
	severe := slices.DeleteFunc(slices.Clone(findings), func(f Judged) bool { return f.Severity == Note || f.Status == Resolved })
	if len(severe) == 0 {
		return nil
	}
	phrase := lowerFirst(severe[0].Title)
	if len(severe) > 1 {
		phrase += " (and " + format.Plural(len(severe)-1, "more finding") + ")"
	}
	return []string{phrase}
}

func (f Fix) breaks(limits scenario.Limits) (broken []string) {
	if f.Label == "" {
		return nil
	}
	if limits.MaxLoad != scenario.NoLoadLimit && !within(cmp.Or(f.MeasuredLoad, f.Predicted.MaxLoad), limits.MaxLoad) {
		broken = append(broken, "the limit of "+limitText(limits.MaxLoad)+"× on the busiest server")
	}
	if !within(f.Moved, limits.MaxMoved) {
		broken = append(broken, "the limit of "+limitText(100*limits.MaxMoved)+"% on keys moved")
	}
	return broken
}

func within(value, limit float64) bool {
	const roundingError = 1e-12
	return value <= limit+roundingError
}

func limitText(limit float64) string { return strconv.FormatFloat(limit, 'f', -1, 32) }

// check compares a value with its limit. wording takes the value, "within" or "over", and the limit.
func (v *Verdict) check(value, limit, scale float64, unit, wording string) {
	passed, relation := within(value, limit), "within"
	digits := 3
	if !passed {
		relation = "over"
		// A value just over its limit must not read the same.
		for digits < 12 && format.Digits(scale*value, digits) == format.Digits(scale*limit, digits) {
			digits++
		}
	}
	v.Checks = append(v.Checks, Check{passed, fmt.Sprintf(wording, format.Digits(scale*value, digits)+unit, relation, limitText(scale*limit)+unit)})
}

// Failures says which limits were exceeded, or is empty.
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

func predictedWord(a *Assessment) string {
	if a.Measured {
		return ""
	}
	return "predicted "
}

func judgeFindings(before, after *Assessment, limits scenario.Limits) []Judged {
	has := func(a *Assessment, kind Kind) bool {
		return slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.Kind == kind })
	}
	var all []Judged
	for _, f := range after.Findings {
		// Once a change has saved most of the memory, the rest is a price in balance and no fault.
		leftover := f.Kind == CommonFactor && has(before, LargeWeights)
		if leftover {
			f.Severity = Note
		}
		if f.Fix.Ring == before.Ring && f.Severity == Note {
			f.Fix = Fix{} // it would only undo the change
		}
		judged := Judged{Finding: f, Breaks: f.Fix.breaks(limits)}
		switch {
		case before.Ring == after.Ring:
		case has(before, f.Kind) || leftover:
			judged.Status = Remains
		default:
			judged.Status = New
		}
		all = append(all, judged)
	}
	for _, f := range before.Findings {
		if !has(after, f.Kind) {
			f.Fix = Fix{}
			all = append(all, Judged{Finding: f, Status: Resolved})
		}
	}
	return all
}

func withValueBefore(write func(float64) string, was, is float64) string {
	if write(was) == write(is) {
		return " as before"
	}
	return " (" + write(was) + " before)"
}

func summarize(before, after *Assessment, change Change) string {
	was, is, diff := before.Found, after.Found, change.Diff
	busiest := "the busiest server"
	if after.Measured {
		busiest += ", " + after.Busiest + ","
	}
	var text string
	if before.Ring == after.Ring {
		servers := format.Plural(after.Ring.N, "server")
		if after.Up < after.Ring.N {
			servers += ", " + format.Count(after.Ring.N-after.Up) + " down"
		}
		text = fmt.Sprintf("%s, %s: %s carries %s its fair share. The ring takes %s.",
			after.Ring.Info().Title, servers, busiest, format.Times(is.MaxLoad), format.Bytes(is.Bytes))
	} else {
		if change.Text != "" {
			text = "In v2, " + change.Text + ". "
		}
		text += fmt.Sprintf("After the change %s carries %s its fair share%s, and the ring takes %s%s.", busiest,
			format.Times(is.MaxLoad), withValueBefore(format.Times, was.MaxLoad, is.MaxLoad), format.Bytes(is.Bytes), withValueBefore(format.Bytes, was.Bytes, is.Bytes))
	}
	if diff != nil {
		text += " " + format.Percent(diff.Moved) + " of keys change server."
	}
	if !before.Measured || !after.Measured {
		text += " Past " + format.Count(ring.MaxPoints) + " points, these figures are theory alone."
	}
	return text
}
