// Package traffic reads files of keys and their request counts. It is part of the
// page's first download, so it must not import large libraries.
package traffic

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"ringscope/viz/internal/model/fleet"
)

const (
	// sampleLines is how many lines decide the form of a traffic file.
	sampleLines = 200
	// maxTitleLines is how many lines may come before a header.
	maxTitleLines = 10
)

var (
	keyWords   = []string{"key", "keys", "url", "uri", "path"}
	countWords = []string{"count", "counts", "cnt", "n", "requests", "reqs", "hits", "frequency", "freq", "total", "rate", "rps", "qps", "weight"}
)

// Read calls visit with each key of r and its count. The file holds bare
// keys, which count 1 each; keys and counts between tabs, commas, semicolons or
// spaces; or the output of uniq -c. Its first lines decide which, and a later
// line in another form is an error. Blank lines and a Total that sums the lines
// above it are skipped. A key that comes twice is visited twice.
//
// readAs says what was understood, to follow "read as".
func Read(r io.Reader, visit func(key string, count float64) error) (readAs string, err error) {
	return "keys", read(r, visit)
}

func read(r io.Reader, visit func(key string, count float64) error) error {
	var (
		sample []string
		form   *lineForm
		blanks string
		line   int
		keys   int
		sum    float64
	)
	read := func(text string) error {
		line++
		if line <= form.headerLine || strings.Trim(text, blanks) == "" || text == form.header {
			return nil
		}
		key, count, err := form.split(text)
		if err != nil {
			return fmt.Errorf("line %d: %w (the file's first lines have the form %q)", line, err, form)
		}
		if keys > 1 && count == sum && strings.EqualFold(key, "total") {
			return nil
		}
		keys, sum = keys+1, sum+count
		return visit(key, count)
	}
	readSample := func() error {
		var err error
		if form, err = chooseForm(sample); err != nil {
			return err
		}
		blanks = " \t" + form.separator
		for i := 0; err == nil && i < len(sample); i++ {
			err = read(sample[i])
		}
		return err
	}
	err := fleet.ScanKeys(r, func(text string) error {
		if form != nil {
			return read(text)
		}
		if sample = append(sample, text); len(sample) < sampleLines {
			return nil
		}
		return readSample()
	})
	if err == nil && form == nil {
		err = readSample()
	}
	if err == nil && keys == 0 {
		return errors.New("the file holds no keys")
	}
	return err
}

// A lineForm says where a line's key and count are. The zero form is bare keys.
type lineForm struct {
	separator  string
	countFirst bool
	header     string
	headerLine int
	// Where a header names the columns: how many it has, and which two matter.
	// countColumn is -1 where there are no counts.
	columns, keyColumn, countColumn int

	quoted *bufio.Reader // reused, or encoding/csv would allocate one per line
}

func (f *lineForm) String() string {
	switch {
	case f.header != "":
		return f.header
	case f.countFirst:
		return "count" + f.separator + "key"
	}
	return "key" + f.separator + "count"
}

func chooseForm(sample []string) (*lineForm, error) {
	for i, text := range sample {
		if strings.Contains(text, "\x00") {
			return nil, fmt.Errorf("line %d: holds a zero byte; unpack the file, or save it as UTF-8 text", i+1)
		}
	}
	for i, text := range sample[:min(len(sample), maxTitleLines+1)] {
		if form := formOfHeader(text, i == 0); form != nil {
			form.header, form.headerLine = text, i+1
			return form, nil
		}
	}
	// Take the first form that fits most lines. A damaged line is then reported
	// as an error, instead of making the whole file read as bare keys.
	for _, form := range []*lineForm{
		{separator: " ", countFirst: true},
		{separator: "\t"}, {separator: ";"}, {separator: ","},
		{separator: "\t", countFirst: true}, {separator: ";", countFirst: true}, {separator: ",", countFirst: true},
		{separator: " "},
	} {
		fits, others := 0, 0
		for _, text := range sample {
			if _, count, err := form.cut(text); err == nil && fleet.LooksNumeric(count) {
				fits++
			} else if strings.Trim(text, " \t"+form.separator) != "" {
				others++
			}
		}
		if fits == 0 || fits < others {
			continue
		}
		if _, count, err := form.cut(sample[0]); err == nil && count != "" && !strings.ContainsFunc(count, unicode.IsDigit) {
			form.header, form.headerLine = sample[0], 1
		}
		return form, nil
	}
	return &lineForm{}, nil
}

// formOfHeader returns the form that a header line describes, or nil if text is not a header.
func formOfHeader(text string, firstLine bool) *lineForm {
	if firstLine && slices.Contains(keyWords, strings.ToLower(strings.Trim(text, `" `))) {
		return &lineForm{}
	}
	for _, separator := range []string{"\t", ";", ","} {
		form := &lineForm{separator: separator}
		cells, err := form.cells(text)
		if err != nil || len(cells) < 2 || slices.ContainsFunc(cells, fleet.LooksNumeric) {
			continue
		}
		form.columns, form.keyColumn, form.countColumn = len(cells), columnNamed(cells, keyWords), columnNamed(cells, countWords)
		if form.keyColumn < 0 && form.countColumn >= 0 && len(cells) == 2 {
			form.keyColumn = 1 - form.countColumn
		}
		if form.keyColumn < 0 || form.keyColumn == form.countColumn {
			continue
		}
		if form.countColumn >= 0 || firstLine && len(cells) > 2 {
			return form
		}
	}
	return nil
}

// columnNamed finds the heading, such as "Request count", that ends in the earliest of words.
func columnNamed(headings, words []string) int {
	for _, word := range words {
		for i, heading := range headings {
			parts := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return strings.ContainsRune(" \u00a0_-()*", r) })
			if len(parts) > 0 && parts[len(parts)-1] == word {
				return i
			}
		}
	}
	return -1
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
		return "", 0, fmt.Errorf("count %s is negative", countText)
	}
	return key, count, nil
}

func (f *lineForm) cut(text string) (key, count string, err error) {
	if f.separator == " " {
		text = strings.TrimLeft(text, " ")
	}
	cells, err := f.cells(text)
	switch {
	case err != nil:
		return "", "", err
	case len(cells) < 2 || len(cells) <= max(f.keyColumn, f.countColumn):
		return "", "", fmt.Errorf("%.60q lacks a key or a count", text)
	case f.columns > 2 && len(cells) > f.columns:
		return "", "", fmt.Errorf("%d cells under %d headings; put a key that holds %q in quotes", len(cells), f.columns, f.separator)
	case f.countColumn < 0:
		return cells[f.keyColumn], "1", nil
	case f.columns > 2:
		return cells[f.keyColumn], cells[f.countColumn], nil
	// With two columns, further separators can only be part of the key.
	case f.countFirst || f.keyColumn == 1:
		return strings.Join(cells[1:], f.separator), cells[0], nil
	}
	return strings.Join(cells[:len(cells)-1], f.separator), cells[len(cells)-1], nil
}

func (f *lineForm) cells(text string) ([]string, error) {
	if f.separator == " " || !strings.Contains(text, `"`) || text[0] != '"' && !strings.Contains(text, f.separator+`"`) {
		return strings.Split(text, f.separator), nil
	}
	if f.quoted == nil {
		f.quoted = bufio.NewReader(nil)
	}
	f.quoted.Reset(strings.NewReader(text))
	reader := csv.NewReader(f.quoted)
	reader.Comma, reader.LazyQuotes = rune(f.separator[0]), true
	return reader.Read()
}
