// Package traffic reads files of keys and their request counts. It is part of the
// page's first download, so it must not import large libraries.
package traffic

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"ringscope/viz/internal/model/fleet"
)

// The first lines of a file decide its form: this many, or fewer if they are long.
const (
	sampleLines = 200
	sampleBytes = 256 << 10
)

// fence opens and closes a block copied from Markdown.
const fence = "```"

// Read calls visit with each key of r and its count. The file holds bare
// keys, which count 1 each; keys and counts between tabs, commas, semicolons or
// spaces; a table with a header; or the output of uniq -c. Its first lines decide
// which, and a later line in another form is an error. So is a file with two
// readings. A key that comes twice is visited twice.
//
// readAs says what was understood, to follow "read as". It names every column
// that is not used, and every line that is skipped and not blank.
func Read(r io.Reader, visit func(key string, count float64) error) (readAs string, err error) {
	lines := &lineReader{visit: visit}
	err = fleet.ScanKeys(r, lines.add)
	if err == nil && lines.form == nil {
		err = lines.readSample()
	}
	switch {
	case err != nil:
		return "", err
	case lines.keys == 0:
		return "", errors.New("the file holds no keys")
	case lines.keys > 2 && lines.totalAsKey.line > 0 && nearly(2*lines.totalAsKey.count, lines.sum):
		return "", fmt.Errorf("line %d: %.60q is the sum of all the other lines; remove it, or move it to the end", lines.totalAsKey.line, lines.totalAsKey.key)
	}
	return lines.readAs(), nil
}

// A lineReader holds lines back until it knows their form, and then passes each one on.
type lineReader struct {
	visit       func(key string, count float64) error
	sample      []string
	sampledSize int
	form        *lineForm
	blanks      string // the characters of a line with no content

	line, keys int
	// sum is of all counts, and subtotal of those since the last total.
	sum, subtotal                              float64
	titles, fences, headers, totals, emptyKeys lineCount
	// totalAsKey is the first line that is labelled as a total, and is not the sum of those above it.
	totalAsKey struct {
		line  int
		key   string
		count float64
	}
}

func (r *lineReader) add(text string) error {
	if r.form != nil {
		return r.read(text)
	}
	if r.sample, r.sampledSize = append(r.sample, text), r.sampledSize+len(text); len(r.sample) < sampleLines && r.sampledSize < sampleBytes {
		return nil
	}
	return r.readSample()
}

func (r *lineReader) readSample() (err error) {
	if r.form, err = chooseForm(r.sample); err != nil {
		return err
	}
	r.blanks = " \t" + r.form.separator
	for i := 0; err == nil && i < len(r.sample); i++ {
		err = r.read(r.sample[i])
	}
	return err
}

func (r *lineReader) read(text string) error {
	switch r.line++; {
	case r.line == r.form.headerLine || strings.Trim(text, r.blanks) == "":
		return nil
	case r.line <= r.form.titleLines:
		r.titles.add(r.line)
		return nil
	case strings.HasPrefix(text, fence) && len(text) <= len(fence+"plaintext"):
		r.fences.add(r.line)
		return nil
	case text == r.form.header:
		r.headers.add(r.line)
		return nil
	}
	key, count, err := r.form.split(text)
	if err != nil {
		return fmt.Errorf("line %d: %w (the file's first lines have the form %.80q)", r.line, err, r.form)
	}
	if r.form.separator != "" && (key == "" || fleet.IsTotal(key)) {
		// Without counts there is no sum to check, so only a capital letter tells a label from a key.
		isLabel := !r.form.counted() && key != "" && unicode.IsUpper(rune(key[0]))
		if isLabel || r.form.counted() && r.keys > 0 && (nearly(count, r.sum) || nearly(count, r.subtotal)) {
			r.totals.add(r.line)
			r.subtotal = 0
			return nil
		}
		if key == "" {
			r.emptyKeys.add(r.line)
		} else if t := &r.totalAsKey; t.line == 0 && r.form.counted() {
			t.line, t.key, t.count = r.line, key, count
		}
	}
	r.keys, r.sum, r.subtotal = r.keys+1, r.sum+count, r.subtotal+count
	if math.IsInf(r.sum, 0) {
		return fmt.Errorf("line %d: the counts are too large to add up", r.line)
	}
	return r.visit(key, count)
}

func nearly(a, b float64) bool { return math.Abs(a-b) <= 1e-9*b }

func (r *lineReader) readAs() string {
	text := r.form.describe() + r.titles.describe("skipped as a title") + r.fences.describe("skipped as Markdown") +
		r.headers.describe("skipped as a repeated header") + r.totals.describe("skipped as a total") + r.emptyKeys.describe("read as the empty key")
	if t := r.totalAsKey; t.line > 0 {
		text += fmt.Sprintf("; %.60q on line %d counts as a key, since it is not the sum of the lines above", t.key, t.line)
	}
	return text
}

// A lineCount counts the lines that one remark is about.
type lineCount struct{ first, count int }

func (s *lineCount) add(line int) {
	if s.count++; s.count == 1 {
		s.first = line
	}
}

func (s lineCount) describe(what string) string {
	switch s.count {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("; line %d is %s", s.first, what)
	}
	return fmt.Sprintf("; line %d and %d more are %s", s.first, s.count-1, what)
}
