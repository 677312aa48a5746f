package read

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"unicode"

	"ringscope/viz/internal/model/fleet"
)

const (
	// notInNames are the characters of other formats, which no host name, address or socket path has.
	notInNames = `{}<>()=|\$?&;"'` + "`"
	// maxListWords is far more than a name, a size and a state take.
	maxListWords = 64
	notAList     = "%.60q is not “name [weight] [down]”; start a comment with #, or give a table a header with a column called name"
)

// wellKnownPorts are those of web servers and caches.
var wellKnownPorts = []int{80, 443, 3128, 6081, 6379, 6380, 8080, 8081, 8443, 9042, 11211, 11212, 22121, 22122}

// readList reads one `name [weight] [down]` per line.
func readList(b *builder, text string) error {
	var (
		entries []entry
		totals  lineList
		number  int
		// mayBePorts stays true while every line is a host without a port, and a number.
		mayBePorts = true
	)
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if startsWithSpreadsheetError(line) {
			return errorAt(number, "%.60q starts with a spreadsheet's error; correct or remove the line", line)
		}
		if line == "" || line[0] == '#' || isRule(line) {
			continue
		}
		e, err := listEntry(line)
		switch e.line = number; {
		case err != nil:
			return errorAt(number, "%v", err)
		case e.server.Name == "":
			continue
		case e.weight != "" && fleet.IsTotal(e.server.Name):
			totals.add(number)
			continue
		}
		if err := checkServerCount(number, len(entries)); err != nil {
			return err
		}
		_, _, noPort := net.SplitHostPort(e.server.Name)
		mayBePorts = mayBePorts && noPort != nil && !fleet.IsSocket(e.server.Name) && !strings.Contains(line, "weight=")
		entries = append(entries, e)
	}
	if mayBePorts && arePorts(entries) {
		e := entries[0]
		return errorAt(e.line, "it is ambiguous whether %s is a port or a weight; write “%.60s” for a port, or “%.60s weight=%[1]s”, or add a header such as “host,port”",
			e.weight, net.JoinHostPort(e.server.Name, e.weight), e.server.Name)
	}
	b.noteLines(totals, "this line sums up others, and was skipped")
	b.pool.ReadAs = "a list of names"
	if slices.ContainsFunc(entries, func(e entry) bool { return e.weight != "" }) {
		b.pool.ReadAs += " and weights"
	}
	return b.addEntries(entries, weightColumn{})
}

// listEntry reads one line of a list. A line of empty cells gives an entry without a name.
func listEntry(line string) (e entry, err error) {
	words, err := listWords(line)
	if err != nil || len(words) == 0 {
		return e, err
	}
	name, rest := words[0], words[1:]
	if err := checkListedName(name); err != nil {
		return e, err
	}
	e.server.Name = name
	if last := len(rest) - 1; last >= 0 && isState(rest[last]) {
		e.server.Down, rest = strings.EqualFold(rest[last], "down"), rest[:last]
	}
	e.weight = strings.TrimPrefix(strings.Join(rest, " "), "weight=")
	digits, _ := splitUnit(e.weight)
	// Quotes allow any name.
	badName := line[0] != '"' && (strings.ContainsAny(name, notInNames) || strings.Trim(name, "!%*+-./:@[]^_~") == "")
	if badName || strings.HasSuffix(name, ":") && !fleet.IsSocket(name) && !fleet.IsTotal(name) || strings.Contains(digits, " ") || strings.IndexFunc(digits, unicode.IsLetter) == 0 {
		return e, fmt.Errorf(notAList, line)
	}
	return e, nil
}

// arePorts reports whether every weight could be a port, and one is a well-known port.
func arePorts(entries []entry) bool {
	anyKnown := false
	for _, e := range entries {
		port, err := parseWeight(e.weight)
		known := slices.Contains(wellKnownPorts, port)
		if err != nil || !known && (port < 1024 || port > 65535) {
			return false
		}
		anyKnown = anyKnown || known
	}
	return anyKnown
}

// checkListedName refuses a name that is probably a line of another format.
// A table with a header accepts any name.
func checkListedName(name string) error {
	switch colons := strings.Count(name, ":"); {
	case colons == 0 && name[0] == '[' && name[len(name)-1] == ']':
		return fmt.Errorf("%.60q looks like the heading of a section; remove it, or start it with #", name)
	case colons == 2 && !strings.HasPrefix(name, "["):
		if server, _, err := twemproxyServer(name); err == nil {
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
	var words []string
	for word := range strings.FieldsSeq(line) {
		if word[0] == '#' {
			break
		}
		if words = append(words, word); len(words) > maxListWords || strings.Count(word, ",")+strings.Count(word, ";") > maxCells {
			return nil, fmt.Errorf(notAList, line)
		}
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
	return f.extension == ".servers" || strings.HasPrefix(first, "#-") && slices.Equal(fleet.HeadingWords(first), []string{"server", "mem"})
}

func readKetamaList(b *builder, text string) error {
	b.pool.Settings["system"] = "ketama"
	err := readList(b, text)
	b.pool.ReadAs = "libketama's list of servers"
	return err
}
