package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringscope/ring"
)

// Curves holds the choices of the Curves view.
type Curves struct {
	// OtherSizes and OtherWidths are the other fleet sizes and widths that get a curve.
	OtherSizes, OtherWidths NumberSet

	// Goal says which of the two limits the adviser works to.
	Goal      Goal
	LoadLimit float64 // of the busiest server
	CVLimit   float64 // in percent

	// Budget is how many million points the measured dots may place, and the random trials as many again.
	Budget int
	// Batch numbers the set of trials.
	Batch int
}

// A Goal is the figure that the adviser keeps under a limit.
type Goal string

// The goals.
const (
	GoalLoad Goal = "load"
	GoalCV   Goal = "cv"
)

// The ranges of the Curves view's numbers.
const (
	MinLoadLimit   = 1.001
	MaxLoadLimit   = 2
	MinCVLimit     = 0.05
	MaxCVLimit     = 50
	MaxBudget      = 5000
	MaxBatch       = 1_000_000
	MaxOtherCurves = 4 // of each kind
)

// Limit returns the limit of the goal, as a load or a fraction.
func (c Curves) Limit() float64 {
	if c.Goal == GoalCV {
		return c.CVLimit / 100
	}
	return c.LoadLimit
}

// BudgetPoints returns Budget in points.
func (c Curves) BudgetPoints() int64 { return int64(c.Budget) * 1_000_000 }

func defaultCurves() Curves { return Curves{Goal: GoalLoad, LoadLimit: 1.05, CVLimit: 2, Budget: 100} }

func (c *Curves) settings() []setting {
	bits, _ := ring.Ideal.Setting(ring.SettingBits)
	return []setting{
		numberSet("curves-n", &c.OtherSizes, 2, ring.MaxServers),
		numberSet("curves-bits", &c.OtherWidths, bits.Min, bits.Max),
		choice("curves-goal", &c.Goal, GoalLoad, GoalCV),
		decimal("curves-load", &c.LoadLimit, MinLoadLimit, MaxLoadLimit),
		decimal("curves-cv", &c.CVLimit, MinCVLimit, MaxCVLimit),
		whole("curves-budget", &c.Budget, 1, MaxBudget),
		whole("curves-batch", &c.Batch, 0, MaxBatch),
	}
}

// NumberSet is a set of numbers in rising order, then zeros.
type NumberSet [MaxOtherCurves]int

// List returns the numbers.
func (o NumberSet) List() []int { return slices.DeleteFunc(o[:], func(n int) bool { return n == 0 }) }

// Toggled returns o without n if it has it, and else with it, if there is room.
func (o NumberSet) Toggled(n int) NumberSet {
	list := o.List()
	if i := slices.Index(list, n); i >= 0 {
		list = slices.Delete(list, i, i+1)
	} else if len(list) < MaxOtherCurves {
		list = append(list, n)
		slices.Sort(list)
	}
	var next NumberSet
	copy(next[:], list)
	return next
}

func (o NumberSet) text() string {
	var numbers []string
	for _, n := range o.List() {
		numbers = append(numbers, strconv.Itoa(n))
	}
	return strings.Join(numbers, ",")
}

func numberSet(key string, field *NumberSet, low, high int) setting {
	return setting{key: key, get: func() string { return field.text() }, set: func(value string) error {
		items := strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
		if len(items) > MaxOtherCurves {
			return fmt.Errorf("takes at most %d numbers, not %s", MaxOtherCurves, quote(value))
		}
		*field = NumberSet{}
		for _, item := range items {
			var n int
			if err := whole(key, &n, low, high).set(item); err != nil {
				return err
			}
			if !slices.Contains(field[:], n) {
				*field = field.Toggled(n)
			}
		}
		return nil
	}}
}
