package read

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ringscope/viz/internal/model/fleet"
)

// readList reads one `name [weight] [down]` per line.
func readList(b *builder, text string) error {
	var entries []entry
	for number, line := range contentLines(text) {
		words, err := listWords(line)
		if err != nil {
			return errorAt(number, "%v", err)
		}
		if len(words) == 0 || isRule(line) {
			continue
		}
		if err := checkServerCount(number, len(entries)); err != nil {
			return err
		}
		if err := checkListedName(words[0]); err != nil {
			return errorAt(number, "%v", err)
		}
		e := entry{line: number, server: fleet.Server{Name: words[0]}}
		rest := words[1:]
		if last := len(rest) - 1; last >= 0 && (strings.EqualFold(rest[last], "down") || strings.EqualFold(rest[last], "up")) {
			e.server.Down, rest = strings.EqualFold(rest[last], "down"), rest[:last]
		}
		e.weight = strings.TrimPrefix(strings.Join(rest, " "), "weight=")
		digits, _ := splitUnit(e.weight)
		if strings.HasSuffix(words[0], ":") || strings.Contains(digits, " ") || strings.IndexFunc(digits, unicode.IsLetter) == 0 {
			return errorAt(number, "%.60q is not “name [weight] [down]”; start a comment with #, or give a table a header with a column called name", line)
		}
		entries = append(entries, e)
	}
	return b.addEntries(entries, weightColumn{})
}

// checkListedName refuses a name that is probably a line of another format.
// A table with a header accepts any name.
func checkListedName(name string) error {
	switch colons := strings.Count(name, ":"); {
	case colons == 0 && name[0] == '[' && name[len(name)-1] == ']':
		return fmt.Errorf("%.60q looks like the heading of a section; remove it, or start it with #", name)
	case colons == 2 && !strings.HasPrefix(name, "["):
		if server, err := twemproxyServer(name); err == nil {
			return fmt.Errorf("%.60q looks like twemproxy's host:port:weight; open the whole pool, or write “%.60s %d”", name, server.Name, server.Weight)
		}
	}
	return nil
}

// isRule reports whether a line is a horizontal rule, such as the one under a table header.
func isRule(line string) bool {
	return strings.Trim(line, "-=+|: \t") == "" && (strings.Contains(line, "--") || strings.Contains(line, "=="))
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

// looksLikeKetama recognises libketama's server file by its extension, or by its
// first comment, which has Server and Mem between dashes.
func looksLikeKetama(f file) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(f.text), "\n")
	return f.extension == ".servers" || strings.HasPrefix(first, "#-") && slices.Equal(headingWords(first), []string{"server", "mem"})
}

func readKetamaList(b *builder, text string) error {
	b.pool.Settings["system"] = "ketama"
	return readList(b, text)
}
