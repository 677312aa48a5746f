package traffic

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"strings"

	"ringscope/viz/internal/model/fleet"
)

// A lineForm says where a line's key and count are. The zero form is bare keys.
type lineForm struct {
	separator  string
	countFirst bool
	header     string
	headerLine int
	// titleLines is how many lines come before the header, or before the keys if there is none.
	titleLines int
	// trailing is a separator that ends every line of a file without a header.
	trailing string
	// Where a header names the columns: its cells, and which two matter.
	// countColumn is -1 where there are no counts.
	headings               []string
	keyColumn, countColumn int
	// padded says that the header has spaces around the key's heading, so that those around keys are no part of them.
	padded bool

	// These are reused from line to line.
	quoted    *bufio.Reader
	lastCells []string
}

func (f *lineForm) counted() bool { return f.separator != "" && f.countColumn >= 0 }

func (f *lineForm) String() string {
	switch {
	case f.header != "":
		return f.header
	case f.countFirst:
		return "count" + f.separator + "key"
	}
	return "key" + f.separator + "count"
}

var separatorNames = map[string]string{"\t": "a tab", ";": "a semicolon", ",": "a comma", " ": "a space"}

// describe says what was understood, to follow "read as".
func (f *lineForm) describe() string {
	switch {
	case f.header != "":
		return f.describeTable()
	case f.separator == "":
		return "a list of keys, where each line is one request"
	case f.countFirst:
		return "a count, " + separatorNames[f.separator] + " and a key on each line"
	}
	return "a key, " + separatorNames[f.separator] + " and a count on each line"
}

func (f *lineForm) describeTable() string {
	const mostNamed = 8
	text := "a table: keys from " + f.columnName(f.keyColumn)
	if f.counted() {
		text += ", counts from " + f.columnName(f.countColumn)
	} else {
		text += ", and each line is one request"
	}
	var unused []string
	for i := range f.headings {
		if i != f.keyColumn && i != f.countColumn {
			unused = append(unused, f.columnName(i))
		}
	}
	if len(unused) > mostNamed {
		unused = append(unused[:mostNamed-1], fmt.Sprintf("%d more columns", len(unused)-mostNamed+1))
	}
	switch last := len(unused) - 1; {
	case last == 0:
		text += "; " + unused[0] + " is not used"
	case last > 0:
		text += "; " + strings.Join(unused[:last], ", ") + " and " + unused[last] + " are not used"
	}
	return text
}

func (f *lineForm) columnName(column int) string {
	if f.headings[column] == "" {
		return fmt.Sprint("column ", column+1)
	}
	return fmt.Sprintf("%.40q", f.headings[column])
}

func (f *lineForm) split(text string) (key string, count float64, err error) {
	if f.separator == "" {
		return text, 1, nil
	}
	key, countText, err := f.cut(text)
	if err != nil {
		return "", 0, err
	}
	count, err = fleet.ParseNumber(countText)
	// Tabs and semicolons suggest a locale with decimal commas, where 1.250 may mean 1250.
	if err == nil && (f.separator == ";" || f.separator == "\t") {
		err = fleet.CheckDecimalPoint(countText)
	}
	if err != nil {
		return "", 0, fmt.Errorf("count %w", err)
	}
	if count < 0 {
		return "", 0, fmt.Errorf("count %.60s is negative", countText)
	}
	return key, count, nil
}

func (f *lineForm) cut(text string) (key, count string, err error) {
	text, columns := strings.TrimSuffix(text, f.trailing), len(f.headings)
	if f.separator == " " && columns <= 2 && f.counted() {
		return f.cutAtSpace(text)
	}
	cells, err := f.cells(text)
	switch {
	case err != nil:
		return "", "", err
	case f.counted() && len(cells) < 2 || len(cells) <= max(f.keyColumn, f.countColumn):
		return "", "", lacksKeyOrCount(text)
	case (columns > 2 || !f.counted()) && (len(cells) > columns || f.separator == " " && len(cells) < columns):
		return "", "", fmt.Errorf("%d cells under %d headings; separate cells with commas, and put a key that holds %q in quotes", len(cells), columns, f.separator)
	case !f.counted():
		key, count = cells[f.keyColumn], "1"
	case columns > 2:
		key, count = cells[f.keyColumn], cells[f.countColumn]
	// With two columns, further separators can only be part of the key.
	case f.countFirst:
		key, count = strings.Join(cells[1:], f.separator), cells[0]
	default:
		key, count = strings.Join(cells[:len(cells)-1], f.separator), cells[len(cells)-1]
	}
	if f.padded {
		key = strings.TrimSpace(key)
	}
	return key, count, nil
}

// cutAtSpace cuts a line of two columns, whose key may hold spaces.
func (f *lineForm) cutAtSpace(text string) (key, count string, err error) {
	if f.countFirst {
		count, key, found := strings.Cut(strings.TrimLeft(text, " "), " ")
		if !found {
			return "", "", lacksKeyOrCount(text)
		}
		if f.padded {
			key = strings.TrimSpace(key)
		}
		return key, count, nil
	}
	text = strings.Trim(text, " ")
	space := strings.LastIndexByte(text, ' ')
	if space < 0 {
		return "", "", lacksKeyOrCount(text)
	}
	return strings.TrimRight(text[:space], " "), text[space+1:], nil
}

func lacksKeyOrCount(text string) error { return fmt.Errorf("%.60q lacks a key or a count", text) }

// cells splits a line. The next call overwrites the result.
func (f *lineForm) cells(text string) ([]string, error) {
	if f.separator == " " {
		return strings.Fields(text), nil
	}
	f.lastCells = f.lastCells[:0]
	for rest, more := text, true; more; {
		var cell string
		if cell, rest, more = strings.Cut(rest, f.separator); strings.HasPrefix(cell, `"`) {
			inside, after, closed := strings.Cut(cell[1:], `"`)
			if !closed || after != "" {
				return f.quotedCells(text)
			}
			cell = inside
		}
		f.lastCells = append(f.lastCells, cell)
	}
	return f.lastCells, nil
}

// quotedCells splits a line with a separator or a quote inside a cell. It is several times slower than cells.
func (f *lineForm) quotedCells(text string) ([]string, error) {
	if f.quoted == nil {
		f.quoted = bufio.NewReader(nil)
	}
	f.quoted.Reset(strings.NewReader(text))
	reader := csv.NewReader(f.quoted)
	reader.Comma, reader.LazyQuotes = rune(f.separator[0]), true
	return reader.Read()
}
