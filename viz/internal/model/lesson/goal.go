package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Goal compares a figure with a limit, or with a word.
type Goal struct {
	Figure   *Figure
	relation string
	limit    float64
	word     string
}

// Met reports whether the figure's value meets the goal.
func (g Goal) Met(v Value) bool {
	switch g.relation {
	case "<":
		return v.Number < g.limit
	case "<=":
		return v.Number <= g.limit
	case ">":
		return v.Number > g.limit
	case ">=":
		return v.Number >= g.limit
	}
	return v.Number == g.limit && !g.Figure.textual || v.Text == g.word
}

var units = map[string]float64{"": 1, "×": 1, "x": 1, "%": 0.01, "B": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12}

func parseGoal(source string) (Goal, error) {
	parts := strings.Fields(source)
	if len(parts) < 3 || !slices.Contains([]string{"<", "<=", ">", ">=", "="}, parts[1]) {
		return Goal{}, errors.New(`a goal is a figure, one of < <= = >= > and a value, with spaces between: "busiest < 1.2"`)
	}
	figure, err := FigureNamed(parts[0])
	if err != nil {
		return Goal{}, err
	}
	g := Goal{Figure: figure, relation: parts[1], word: strings.Join(parts[2:], " ")}
	if figure.textual {
		if g.relation != "=" {
			return g, fmt.Errorf("%s is not a number, so only = can compare it", figure.Name)
		}
		return g, nil
	}
	amount, unit, ok := cutNumber(g.word)
	scale, known := units[strings.TrimSpace(unit)]
	if !ok || !known {
		return g, fmt.Errorf("%.40q is not a number, alone or with %%, ×, B, kB, MB, GB or TB", g.word)
	}
	g.limit = amount * scale
	return g, nil
}

// cutNumber splits text into the number that it starts with and the rest.
func cutNumber(text string) (n float64, rest string, ok bool) {
	rest = strings.TrimLeft(text, "0123456789.,")
	n, err := strconv.ParseFloat(strings.ReplaceAll(text[:len(text)-len(rest)], ",", ""), 64)
	return n, rest, err == nil
}
