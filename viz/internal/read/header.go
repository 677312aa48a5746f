package read

import (
	"encoding/csv"
	"slices"
	"strings"
	"unicode"

	"ringscope/viz/internal/model/fleet"
)

const (
	// maxHeaderLine is how many lines with content are searched for a header.
	maxHeaderLine  = 20
	maxHeaderBytes = 16 << 10
)

// A role is what a column means.
type role int

const (
	nameRole role = iota
	weightRole
	portRole
	zoneRole
	featuresRole
	downRole
	upRole
	statusRole
	roleCount
)

// headings lists each role's headings, without case or punctuation. Where a
// table has several for one role, the earliest here is used.
var headings = [roleCount][]string{
	nameRole: {"name", "server", "servername", "address", "serveraddress", "addr", "hostport", "endpoint", "host", "hostname",
		"ip", "ipaddress", "serverip", "backend", "node", "nodename", "instance", "fqdn", "machine", "servers", "hosts"},
	weightRole: {"weight", "weights", "serverweight",
		"disk", "disksize", "diskcapacity", "diskspace", "size", "capacity", "storage", "cachesize", "memory", "mem", "ram"},
	portRole:     {"port"},
	zoneRole:     {"zone", "availabilityzone", "az", "datacenter", "datacentre", "dc", "site", "rack", "region"},
	featuresRole: {"features", "feature", "capabilities", "tags"},
	downRole:     {"down", "isdown", "disabled", "offline", "drained"},
	upRole:       {"up", "isup", "enabled", "active", "online", "healthy"},
	statusRole:   {"status", "state", "health"},
}

// A header is the line that names a table's columns.
type header struct {
	line      int
	text      string
	first     bool // no content stands above it
	separator rune
	cells     []string
}

func headingWords(heading string) []string {
	return strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// parseHeading turns "Disk size (TB)" into "disksize" and "tb".
func parseHeading(heading string) (key, unit string) {
	words := headingWords(heading)
	if last := len(words) - 1; last > 0 && strings.Contains(words[last], "b") && unitBytes(words[last]) > 0 {
		unit, words = words[last], words[:last]
	}
	return strings.Join(words, ""), unit
}

// columnsFor returns the columns that could have the role, the best first.
func (h header) columnsFor(r role) []int {
	var columns []int
	rank := map[int]int{}
	for i, cell := range h.cells {
		key, _ := parseHeading(cell)
		if place := slices.Index(headings[r], key); place >= 0 {
			columns, rank[i] = append(columns, i), place
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return rank[a] - rank[b] })
	return columns
}

// score says how surely the line is a header; 0 means it is none.
func (h header) score() int {
	if len(h.columnsFor(nameRole)) == 0 {
		return 0
	}
	known, filled := 0, 0
	for r := range roleCount {
		known += len(h.columnsFor(r))
	}
	for _, cell := range h.cells {
		number, _ := splitUnit(cell)
		if _, err := fleet.ParseNumber(number); err == nil {
			return 0
		}
		if cell != "" {
			filled++
		}
	}
	// Prose and plain lists hold words such as "server" and "down" too.
	if filled == 1 && !h.first || h.separator == ' ' && (known < 2 || 2*known <= filled || len(h.columnsFor(downRole)) == filled-1) {
		return 0
	}
	return known*maxHeaderBytes + filled
}

// findHeader returns the likeliest header among the first lines, so that a title may stand above it.
func findHeader(text string) (best header, found bool) {
	bestScore, number, seen := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSuffix(line, "\n")
		trimmed := strings.TrimSpace(line)
		// A lone # heads a column of row numbers.
		numbered := len(line) > 1 && line[0] == '#' && strings.ContainsRune(",;", rune(line[1]))
		if strings.Trim(trimmed, ",;") == "" || isRule(trimmed) || trimmed[0] == '#' && !numbered {
			continue
		}
		if seen++; seen > maxHeaderLine || len(line) > maxHeaderBytes {
			break
		}
		if strings.ContainsAny(line, "{}") || strings.HasSuffix(strings.Fields(line)[0], ":") {
			continue
		}
		separators := "\t,; "
		if trimmed[0] == '|' {
			separators = "|" // as in Markdown
		}
		for _, separator := range separators {
			h := header{line: number, text: line, first: seen == 1, separator: separator, cells: splitCells(line, separator)}
			if h.first && line == formatHeader {
				return h, true
			}
			if score := h.score(); score > bestScore {
				best, bestScore = h, score
			}
		}
	}
	return best, bestScore > 0
}

func newCellReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	// With tabs, trimming would swallow empty cells; with spaces, it lets columns be aligned.
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// splitCells returns the cells of one line.
func splitCells(line string, separator rune) []string {
	reader := newCellReader(line, separator)
	reader.LazyQuotes = true
	cells, _ := reader.Read() // with lazy quotes, only an empty line fails
	return trimCells(cells)
}

func trimCells(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
