package traffic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ringscope/viz/internal/model/fleet"
)

var commonStatusCodes = []string{"200", "201", "204", "206", "301", "302", "304", "307", "400", "401", "403", "404", "429", "499", "500", "502", "503", "504"}

// chooseForm decides the form of a file from its first lines.
func chooseForm(sample []string) (*lineForm, error) {
	text := strings.Join(sample, "\n")
	if err := fleet.CheckStart(text); err != nil {
		return nil, err
	}
	if before, _, found := strings.Cut(text, "\x00"); found {
		return nil, fmt.Errorf("line %d: holds a zero byte; unpack the file, or save it as UTF-8 text", strings.Count(before, "\n")+1)
	}
	if form := findHeader(sample); form != nil {
		form.titleLines = form.headerLine - 1
		return form, form.checkColumns(sample[form.headerLine:])
	}
	form, rows := formWithoutHeader(sample)
	return form, cmp.Or(fleet.CheckLines(text), form.checkWithoutHeader(rows))
}

// formWithoutHeader returns the form, and the sample with only what holds keys and counts left in it.
func formWithoutHeader(sample []string) (*lineForm, []string) {
	rows, titleLines, trailing := slices.Clone(sample), countTitleLines(sample), ""
	for i, text := range rows {
		if i < titleLines || text == fence {
			rows[i] = ""
		}
	}
	for _, separator := range []string{"\t", ";", ","} {
		if ending, lines := countLines(rows, func(text string) bool { return strings.HasSuffix(text, separator) }); ending == lines {
			trailing = separator
		}
	}
	for i := range rows {
		rows[i] = strings.TrimSuffix(rows[i], trailing)
	}
	form := bestFit(rows)
	if !form.counted() {
		return form, sample // any line may be a bare key
	}
	form.titleLines, form.trailing = titleLines, trailing
	return form, rows
}

// countTitleLines returns how many of the first lines are neither a header nor a key with a count,
// and are marked as comments or set apart by a blank line.
func countTitleLines(sample []string) (count int) {
	for i, text := range sample[:min(len(sample), maxTitleLines)] {
		marked := strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "sep=") || strings.HasPrefix(text, fence)
		cells := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\t;,", r) })
		switch {
		case isBlank(text) || marked && count == i:
			count = i + 1
		case len(cells) > 1 || bestFit([]string{text}).counted():
			return count
		}
	}
	return count
}

func isBlank(text string) bool { return strings.Trim(text, " \t,;") == "" }

// hasCount reports whether a line has a number where the form has its count.
func (f *lineForm) hasCount(text string) bool {
	_, count, err := f.cut(text)
	return err == nil && fleet.LooksNumeric(count)
}

// bestFit returns the form without a header that fits the most lines. It need only fit half of them:
// a damaged line is then reported as an error, instead of making the whole file read as bare keys.
func bestFit(sample []string) *lineForm {
	best, most := &lineForm{}, 0
	for _, form := range []*lineForm{
		{separator: " ", countFirst: true},
		{separator: "\t"}, {separator: ";"}, {separator: ","},
		{separator: "\t", countFirst: true}, {separator: ";", countFirst: true}, {separator: ",", countFirst: true},
		{separator: " "},
	} {
		if fits, lines := countLines(sample, form.hasCount); fits > most && 2*fits >= lines {
			best, most = form, fits
		}
	}
	return best
}

// countLines returns how many lines pass a test, of how many that are not blank.
func countLines(sample []string, test func(text string) bool) (passed, lines int) {
	for _, text := range sample {
		if isBlank(text) {
			continue
		}
		if lines++; test(text) {
			passed++
		}
	}
	return passed, lines
}

// checkWithoutHeader refuses lines that could be read in another way than the form's.
func (f *lineForm) checkWithoutHeader(sample []string) error {
	first := slices.IndexFunc(sample, func(text string) bool { return !isBlank(text) })
	if first < 0 {
		return nil
	}
	ambiguous := func(why, separator string) error {
		return fmt.Errorf("line %d: %.60q is ambiguous: %s; name the columns in a first line, such as %q, or put the line \"key\" there if each whole line is a key",
			first+1, sample[first], why, "key"+separator+"count")
	}
	all := func(test func(text string) bool) bool {
		passed, lines := countLines(sample, test)
		return passed == lines
	}
	_, lines := countLines(sample, isBlank)
	separators := []string{f.separator}
	if f.separator == "" {
		separators = []string{"\t", ";", ","}
	}
	uniq := f.separator == " " && f.countFirst
	for _, separator := range separators {
		table := &lineForm{separator: separator}
		firstCells, _ := table.cells(sample[first]) // an error gives no cells
		columns := len(firstCells)
		fits, _ := countLines(sample, func(text string) bool {
			cells, _ := table.cells(text)
			return len(cells) == columns && slices.ContainsFunc(cells, fleet.LooksNumeric)
		})
		// One line may be a header with headings that are not known.
		if columns > 2 && !uniq && fits > 0 && (fits == lines || fits == lines-1 && !slices.ContainsFunc(table.cellsOf(sample[first]), fleet.LooksNumeric)) {
			return ambiguous(fmt.Sprintf("it has %d columns, and none is named as the key or the count", columns), separator)
		}
	}
	if f.separator == "" {
		return nil
	}
	if _, count, err := f.cut(sample[first]); err == nil && count != "" && !strings.ContainsFunc(count, unicode.IsDigit) {
		return fmt.Errorf("line %d: %.60q is not known to be a count of requests; if it heads such counts, rename it \"count\"", first+1, count)
	}
	// uniq -c pads its counts with spaces.
	if uniq && all(func(text string) bool { return text[0] != ' ' && fleet.LooksNumeric(text) }) {
		return ambiguous("either number could be the count", " ")
	}
	if !uniq && lines > 1 && all(func(text string) bool {
		_, count, _ := f.cut(text)
		return slices.Contains(commonStatusCodes, strings.TrimSpace(count))
	}) {
		return ambiguous("the numbers could be counts or HTTP status codes", f.separator)
	}
	return nil
}

// cellsOf is cells for a line that need not have the form. It returns a copy, without spaces around the cells.
func (f *lineForm) cellsOf(text string) []string {
	cells, _ := f.cells(text) // an error gives no cells
	trimmed := make([]string, len(cells))
	for i, cell := range cells {
		trimmed[i] = strings.TrimSpace(cell)
	}
	return trimmed
}
