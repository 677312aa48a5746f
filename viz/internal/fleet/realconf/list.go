package realconf

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ringscope/viz/internal/fleet"
)

// readList reads one `name [weight] [down]` a line.
func readList(b *builder, text string) error {
	var entries []entry
	for number, line := range contentLines(text) {
		words, err := listWords(line)
		if err != nil {
			return errorAt(number, "%v", err)
		}
		if len(words) == 0 {
			continue
		}
		if err := checkServerCount(number, len(entries)); err != nil {
			return err
		}
		e := entry{line: number, server: fleet.Server{Name: words[0]}}
		rest := words[1:]
		if last := len(rest) - 1; last >= 0 && (strings.EqualFold(rest[last], "down") || strings.EqualFold(rest[last], "up")) {
			e.server.Down, rest = strings.EqualFold(rest[last], "down"), rest[:last]
		}
		e.weight = strings.TrimPrefix(strings.Join(rest, " "), "weight=")
		digits, _ := splitUnit(e.weight)
		if strings.HasSuffix(words[0], ":") || strings.Contains(digits, " ") || strings.IndexFunc(digits, unicode.IsLetter) == 0 {
			return errorAt(number, "%.60q is not `name [weight] [down]`; start a comment with #, or give a table a header with a column called name", line)
		}
		entries = append(entries, e)
	}
	return b.addEntries(entries, weighting{})
}

// listWords splits a line at spaces, or at the separator of a table that has no header.
func listWords(line string) ([]string, error) {
	words := strings.Fields(line)
	if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
		words = words[:comment]
	}
	separator := ' '
	if i := strings.IndexAny(words[0], ",;"); i >= 0 {
		separator = rune(words[0][i])
	} else if line[0] != '"' {
		return words, nil
	}
	cells := splitCells(strings.Join(words, " "), separator)
	if len(cells) > 1 && cells[0] == "" && !isBlank(cells) {
		return nil, fmt.Errorf("%.60q has no name in its first cell", line)
	}
	return slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }), nil
}

// hasKetamaHeader looks for the comment that heads libketama's server file: Server and Mem between dashes.
func hasKetamaHeader(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.HasPrefix(first, "#-") && slices.Equal(headingWords(first), []string{"server", "mem"})
}
