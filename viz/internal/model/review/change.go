package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

// A Change is what is known of the step from v1 to v2. The zero Change is none.
type Change struct {
	Description
	// Diff is nil if a ring is too large to compare, and Origin until the rollout is simulated.
	Diff   *ring.Diff
	Origin *Origin
}

// A Description puts a change in words.
type Description struct {
	// Text lists what differs, such as "k becomes 16".
	Text string
	// Ratios gives the weights of the servers that stay up, if they are no longer in the same proportions.
	Ratios string
}

// Origin holds the origin's peaks in a rollout, as multiples of its normal traffic.
type Origin struct {
	Strategy                  scenario.Strategy
	Planned, AtOnce, Capacity float64
	// WorstSite is the highest that the plan takes any one data center, which is what Capacity bounds.
	WorstSite float64
}

// Overloads reports whether the plan goes past the capacity, as Migrate judges it.
func (o *Origin) Overloads() bool { return max(o.Planned, o.WorstSite) > o.Capacity }

// concerns returns what a reviewer must know of the change itself, as phrases for a headline and as sentences.
func (c Change) concerns() (phrases []string, detail string) {
	if c.Ratios != "" {
		phrases = append(phrases, "the weights' ratios change")
		detail = " Fair shares change with the weights (" + c.Ratios + "), so check that they still match the servers' capacities."
	}
	o := c.Origin
	if o == nil || o.AtOnce <= o.Capacity && !o.Overloads() {
		return phrases, detail
	}
	phrase := "the change has to be staged"
	detail += fmt.Sprintf(" Switching at once takes the origin to %s its normal traffic, against an assumed capacity of %s×", format.Times(o.AtOnce), format.Trim(o.Capacity))
	if o.Strategy != scenario.AllAtOnce {
		detail += fmt.Sprintf("; the %s plan peaks at %s", o.Strategy.Title(), format.Times(o.Planned))
		if format.Times(o.WorstSite) != format.Times(o.Planned) && o.WorstSite > o.Planned {
			detail += ", and " + format.Times(o.WorstSite) + " in its worst data center"
		}
		if o.Overloads() {
			phrase += ", and even the " + o.Strategy.Title() + " plan overloads the origin"
		}
	}
	return append(phrases, phrase), detail + " (simulated)."
}

// DescribeChange says what differs between two rings.
func DescribeChange(from, to scenario.Ring) Description {
	var changes []string
	for _, pair := range to.Changes(from) {
		if slices.Contains([]string{"n", "fleet", "weights", "weight", "heavy", "heavy-weight"}, pair.Key) {
			continue
		}
		if pair.Key == ring.SettingMoves {
			changes = append(changes, "points are moved by hand")
		} else {
			changes = append(changes, pair.Key+" becomes "+cmp.Or(pair.Value, "the default"))
		}
	}
	ofServers, staying := serverChanges(from.Roster(), to.Roster())
	d := Description{Text: cmp.Or(strings.Join(append(changes, ofServers...), "; "), "the list of servers is rearranged")}
	if !staying.proportional() {
		d.Ratios = staying.String()
	}
	return d
}

// serverChanges also returns the weights of the servers that are up on both rings.
func serverChanges(from, to *scenario.Roster) (changes []string, staying weightSteps) {
	left := map[string]fleet.Server{}
	for _, server := range from.All() {
		left[server.Name] = server
	}
	names, reweighted, staying := map[string][]string{}, weightSteps{}, weightSteps{}
	for _, server := range to.All() {
		was, stays := left[server.Name]
		what, step := "", weightStep{was.Weight, server.Weight}
		switch {
		case !stays:
			what = "added"
		case server.Down && !was.Down:
			what = "taken down"
		case !server.Down && was.Down:
			what = "brought up"
		case server.Weight != was.Weight:
			what, reweighted[step] = "reweighted", true
		}
		if stays && !was.Down && !server.Down {
			staying[step] = true
		}
		names[what] = append(names[what], server.Name)
		delete(left, server.Name)
	}
	names["removed"] = slices.Collect(maps.Keys(left))
	for _, what := range []string{"added", "removed", "taken down", "brought up", "reweighted"} {
		n := len(names[what])
		if n == 0 {
			continue
		}
		text := format.Plural(n, "server") + " are " + what
		if n == 1 {
			text = "server " + names[what][0] + " is " + what
		}
		if what == "reweighted" {
			text += " (" + reweighted.String() + ")"
		}
		changes = append(changes, text)
	}
	return changes, staying
}

// A weightStep is a server's weight on v1 and on v2.
type weightStep struct{ from, to int }

type weightSteps map[weightStep]bool

func (w weightSteps) sorted() []weightStep {
	return slices.SortedFunc(maps.Keys(w), func(a, b weightStep) int { return cmp.Or(a.from-b.from, a.to-b.to) })
}

func (w weightSteps) proportional() bool {
	steps := w.sorted()
	return !slices.ContainsFunc(steps, func(s weightStep) bool { return s.from*steps[0].to != s.to*steps[0].from })
}

// String pairs the weights in order: 20, 40, 80 → 1, 2, 4.
func (w weightSteps) String() string {
	var from, to []int
	for _, step := range w.sorted() {
		from, to = append(from, step.from), append(to, step.to)
	}
	return listWeights(from) + " → " + listWeights(to)
}

// listWeights gives only the range of a long list.
func listWeights(weights []int) string {
	const mostListed = 5
	switch low, high := slices.Min(weights), slices.Max(weights); {
	case low == high:
		return format.Count(low)
	case len(weights) > mostListed:
		return format.Count(low) + "–" + format.Count(high)
	}
	var texts []string
	for _, weight := range weights {
		texts = append(texts, format.Count(weight))
	}
	return strings.Join(texts, ", ")
}
