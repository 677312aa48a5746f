package lesson

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ringscope/viz/internal/model/scenario"
)

// controlExamples shows how each kind of control is written.
var controlExamples = map[ControlKind]string{
	Slider:  "k | Points per server | 1 to 1000",
	Choice:  "ties | A tie goes to | first = First listed | fair = Anyone",
	Field:   "key | Key",
	Counter: "seed | Shuffle",
}

func parseControl(kind ControlKind, source string) (Control, error) {
	parts := strings.Split(source, "|")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	wanted := strings.Count(controlExamples[kind], "|") + 1
	if len(parts) < wanted || len(parts) > wanted && kind != Choice || slices.Contains(parts, "") {
		return Control{}, fmt.Errorf("a %s is written like this: \"%s: %s\"", kind, kind, controlExamples[kind])
	}
	c := Control{Kind: kind, Key: parts[0], Label: parts[1]}
	switch kind {
	case Slider:
		return c, c.parseRange(parts[2])
	case Choice:
		for _, part := range parts[2:] {
			value, label, labelled := strings.Cut(part, "=")
			if !labelled {
				label = value
			}
			c.Options = append(c.Options, Option{strings.TrimSpace(value), strings.TrimSpace(label)})
		}
	}
	return c, nil
}

// parseRange reads "4 to 32 bits". The slider steps in the last decimal place of the first number.
func (c *Control) parseRange(source string) error {
	low, high, _ := strings.Cut(source, " to ")
	var lowOK, highOK bool
	c.Min, _, lowOK = cutNumber(low)
	c.Max, c.Unit, highOK = cutNumber(high)
	if !lowOK || !highOK || c.Min >= c.Max {
		return errors.New(`a slider's range is two rising numbers, and a unit if it has one: "4 to 32 bits"`)
	}
	_, decimals, _ := strings.Cut(low, ".")
	c.Step = math.Pow10(-len(decimals))
	return nil
}

// FormatNumber writes a number as a link key takes it.
func FormatNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// Set returns a scene with the control's key at a value.
func (c Control) Set(scene scenario.Scenario, value string) (scenario.Scenario, error) {
	return scene.Set(scenario.Settings{c.Key: value})
}

// check returns an error if the control would not work in a scene.
func (c Control) check(scene scenario.Scenario) error {
	now, known := scene.Value(c.Key)
	if !known || c.Key == "view" || strings.HasPrefix(c.Key, "lesson") {
		return fmt.Errorf("%.40q is not a link key of the scene", c.Key)
	}
	values := []string{now}
	switch c.Kind {
	case Slider:
		values = []string{FormatNumber(c.Min), FormatNumber(c.Max), FormatNumber(c.Min + c.Step)}
	case Counter:
		if _, err := strconv.ParseUint(now, 10, 64); err != nil {
			return fmt.Errorf("a button adds one to its key, and %s is no whole number", c.Key)
		}
	}
	for _, option := range c.Options {
		values = append(values, option.Value)
	}
	for _, value := range values {
		if _, err := c.Set(scene, value); err != nil {
			return err
		}
	}
	if c.Kind == Slider && !c.canSet(scene, now) {
		return fmt.Errorf("the step starts with %s=%s, which is off this slider", c.Key, now)
	}
	return nil
}

// canSet reports whether the control can change its key from the value in scene to the given one.
func (c Control) canSet(scene scenario.Scenario, value string) bool {
	n, err := strconv.ParseFloat(value, 64)
	switch c.Kind {
	case Slider:
		return err == nil && n >= c.Min && n <= c.Max
	case Choice:
		return slices.ContainsFunc(c.Options, func(o Option) bool { return o.Value == value })
	case Counter:
		now, _ := scene.Value(c.Key)
		from, _ := strconv.ParseFloat(now, 64) // checked by check
		return err == nil && n >= from
	}
	return true
}
