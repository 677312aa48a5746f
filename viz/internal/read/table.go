package read

import (
	"encoding/csv"
	"errors"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ringscope/viz/internal/model/fleet"
)

const featureSeparators = ",;|"

var (
	yesWords  = []string{"yes", "y", "true", "t", "1", "1.0", "x", "✓", "on"}
	noWords   = []string{"no", "n", "false", "f", "0", "0.0", "-", "off", ""}
	upWords   = []string{"up", "active", "enabled", "online", "healthy", "ok", "ready", "running", "live", ""}
	downWords = []string{"down", "inactive", "disabled", "offline", "unhealthy", "failed", "dead", "stopped", "drained", "maintenance"}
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
	first     bool // it is the first line with content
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

// score rates how likely the line is to be a header; 0 means that it is not one.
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
	// Prose and plain lists also contain words such as "server" and "down".
	if filled == 1 && !h.first || h.separator == ' ' && (known < 2 || 2*known <= filled || len(h.columnsFor(downRole)) == filled-1) {
		return 0
	}
	return known*maxHeaderBytes + filled
}

// findHeader returns the most likely header, or the zero header if there is none.
// It searches several lines, since a title may come first.
func findHeader(text string) (best header) {
	bestScore, number, seen := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSuffix(line, "\n")
		trimmed := strings.TrimSpace(line)
		// A cell that is only # is the heading of row numbers, not a comment.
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
				return h
			}
			if score := h.score(); score > bestScore {
				best, bestScore = h, score
			}
		}
	}
	return best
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

func isBlank(cells []string) bool { return strings.Join(cells, "") == "" }

func isOneOf(words []string, cell string) bool {
	return slices.Contains(words, strings.ToLower(cell))
}

type row struct {
	line  int
	cells []string
}

// cell is empty for a column that the row, or the table, does not have.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

type table struct {
	header
	rows         []row
	column       [roleCount]int // -1 where there is none
	yesNoColumns []int
}

func hasHeader(f file) bool { return findHeader(f.text).line > 0 }

func startsWithHeader(f file) bool { return findHeader(f.text).first }

// readTable reads CSV, TSV, a Markdown table or aligned columns, under a header.
func readTable(b *builder, text string) error {
	h := findHeader(text)
	t := table{header: h}
	if !h.first {
		b.note(h.line, "this is the header; the lines above it were skipped")
	}
	if err := t.readRows(text); err != nil {
		return err
	}
	if err := t.assignColumns(b); err != nil {
		return err
	}
	for last := len(t.rows) - 1; last > 0 && h.text != formatHeader && t.isTotal(t.rows[last]); last-- {
		b.note(t.rows[last].line, "this row sums up the others, and was skipped")
		t.rows = t.rows[:last]
	}
	if column := t.column[upRole]; column >= 0 {
		if i := slices.IndexFunc(t.rows, func(r row) bool { return r.cell(column) == "" }); i >= 0 {
			b.note(t.rows[i].line, "an empty cell under %q counts as up; write no for a server that is down", h.cells[column])
		}
	}
	// Spaces separate features only in a column that uses nothing else.
	separatesFeatures := unicode.IsSpace
	if slices.ContainsFunc(t.rows, func(r row) bool { return strings.ContainsAny(r.cell(t.column[featuresRole]), featureSeparators) }) {
		separatesFeatures = isFeatureSeparator
	}
	entries := make([]entry, len(t.rows))
	for i, r := range t.rows {
		server, err := t.server(r, separatesFeatures)
		if err != nil {
			return err
		}
		entries[i] = entry{line: r.line, server: server, weight: r.cell(t.column[weightRole])}
	}
	var w weightColumn
	if column := t.column[weightRole]; column >= 0 {
		key, unit := parseHeading(h.cells[column])
		w = weightColumn{sizes: unit != "" || !strings.Contains(key, "weight"), unit: unit, decimalCommas: h.separator == ';'}
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.weight == "" }); i >= 0 {
			b.note(entries[i].line, "an empty weight counts as 1")
		}
	}
	return b.addEntries(entries, w)
}

func isFeatureSeparator(r rune) bool { return strings.ContainsRune(featureSeparators, r) }

func (t *table) isTotal(r row) bool {
	totalWords := []string{"total", "totals", "total:", "sum", "grand total", "subtotal", "average", "mean"}
	name := r.cell(t.column[nameRole])
	return isOneOf(totalWords, name) || name == "" && isOneOf(totalWords, r.cell(0))
}

func (t *table) readRows(text string) error {
	for range t.line {
		_, text, _ = strings.Cut(text, "\n")
	}
	reader := newCellReader(text, t.separator)
	reader.Comment = '#'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return errorAt(t.line+fault.StartLine, "%v; put the whole cell in quotes, and double each quote inside it", fault.Err)
		} else if err != nil {
			return err
		}
		line, _ := reader.FieldPos(0)
		line += t.line
		if cells = trimCells(cells); isBlank(cells) || slices.Equal(cells, t.cells) || isRule(strings.Join(cells, "")) {
			continue
		}
		if t.separator == ' ' {
			cells = joinUnits(cells)
		}
		if len(cells) > len(t.cells) && !isBlank(cells[len(t.cells):]) {
			return errorAt(line, "%d cells under the %d headings of line %d; put a cell that holds %q in quotes", len(cells), len(t.cells), t.line, t.separator)
		}
		// Allow one extra row, since the last may be a total.
		if err := checkServerCount(line-1, len(t.rows)-1); err != nil {
			return err
		}
		t.rows = append(t.rows, row{line, cells})
	}
}

// joinUnits rejoins sizes such as 2 TB, which splitting at spaces cut in two.
func joinUnits(cells []string) []string {
	for i := len(cells) - 1; i > 0; i-- {
		if _, err := fleet.ParseNumber(cells[i-1]); err == nil && len(cells[i]) > 1 && strings.HasSuffix(cells[i], "B") && unitBytes(cells[i]) > 0 {
			cells = slices.Replace(cells, i-1, i+1, cells[i-1]+" "+cells[i])
		}
	}
	return cells
}

func (t *table) assignColumns(b *builder) error {
	for r := range roleCount {
		t.column[r] = -1
		columns := t.columnsFor(r)
		if len(columns) == 0 {
			continue
		}
		t.column[r] = columns[0]
		if len(columns) == 1 {
			continue
		}
		best, next := t.cells[columns[0]], t.cells[columns[1]]
		if slices.Equal(headingWords(best), headingWords(next)) {
			return errorAt(t.line, "two columns are headed %q; rename or remove one", best)
		}
		b.note(t.line, "column %q is used, not %q; rename it to use the other", best, next)
	}
	var features, ignored []string
	for i, heading := range t.cells {
		switch {
		case slices.Contains(t.column[:], i):
		case len(headingWords(heading)) > 0 && t.isYesNo(i):
			t.yesNoColumns, features = append(t.yesNoColumns, i), append(features, strconv.Quote(heading))
		case heading != "":
			ignored = append(ignored, strconv.Quote(heading))
		}
	}
	if len(features) > 0 {
		b.note(t.line, "yes/no columns read as features: %s", strings.Join(features, ", "))
	}
	if len(ignored) > 0 {
		b.note(t.line, "columns not used: %s", strings.Join(ignored, ", "))
	}
	return nil
}

// isYesNo reports whether a column holds only yes and no. A column of only 1s is more likely a quantity.
func (t *table) isYesNo(column int) bool {
	anyYes, onlyOnes := false, true
	for _, r := range t.rows {
		cell := r.cell(column)
		yes := isOneOf(yesWords, cell)
		if !yes && !isOneOf(noWords, cell) && !t.isTotal(r) {
			return false
		}
		anyYes, onlyOnes = anyYes || yes, onlyOnes && strings.HasPrefix(cell, "1")
	}
	return anyYes && !onlyOnes
}

func (t *table) server(r row, separatesFeatures func(rune) bool) (fleet.Server, error) {
	server := fleet.Server{Zone: r.cell(t.column[zoneRole])}
	var err error
	if server.Name, err = t.name(r); err != nil {
		return server, err
	}
	if server.Down, err = t.isDown(r); err != nil {
		return server, err
	}
	features := strings.FieldsFunc(r.cell(t.column[featuresRole]), separatesFeatures)
	for _, column := range t.yesNoColumns {
		if isOneOf(yesWords, r.cell(column)) {
			features = append(features, strings.Join(strings.FieldsFunc(t.cells[column], isFeatureSeparator), " "))
		}
	}
	for _, feature := range trimCells(features) {
		// One past the limit is enough for the builder to refuse.
		if feature != "" && len(server.Features) <= fleet.MaxFeatures && !slices.Contains(server.Features, feature) {
			server.Features = append(server.Features, feature)
		}
	}
	return server, nil
}

func (t *table) name(r row) (string, error) {
	name, portText := r.cell(t.column[nameRole]), r.cell(t.column[portRole])
	if name == "" || portText == "" {
		return name, nil
	}
	number, err := parseWeight(portText)
	if err != nil || number > 65535 {
		return "", errorAt(r.line, "port %.60q is not a whole number from 1 to 65535", portText)
	}
	port := strconv.Itoa(number)
	if _, own, err := net.SplitHostPort(name); err != nil {
		return net.JoinHostPort(strings.Trim(name, "[]"), port), nil
	} else if own != port {
		return "", errorAt(r.line, "%.60q has a port already, and the port column says %s", name, port)
	}
	return name, nil
}

func (t *table) isDown(r row) (bool, error) {
	down := false
	for _, role := range []role{downRole, upRole, statusRole} {
		switch cell := r.cell(t.column[role]); {
		case isOneOf(upWords, cell):
		case isOneOf(downWords, cell):
			down = true
		case role != statusRole && (isOneOf(yesWords, cell) || isOneOf(noWords, cell)):
			down = down || isOneOf(yesWords, cell) == (role == downRole)
		default:
			return false, errorAt(r.line, "cannot tell from %.60q under %q whether the server is up; write up or down", cell, t.cells[t.column[role]])
		}
	}
	return down, nil
}
