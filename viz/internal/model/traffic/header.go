package traffic

import (
	"fmt"
	"slices"
	"strings"

	"ringscope/viz/internal/model/fleet"
)

const (
	// maxTitleLines is how many lines may come before a header.
	maxTitleLines  = 10
	maxHeaderBytes = 16 << 10
)

// Where several headings qualify, the one with the earliest word in its list is used.
var (
	keyWords = []string{"key", "keys", "cachekey", "url", "urls", "uri", "path", "paths"}
	// requestWords name counts of requests, and amountWords could also head a column about servers.
	requestWords = []string{"requests", "reqs", "hits", "views", "pageviews", "visits", "accesses", "lookups", "gets", "downloads", "occurrences",
		"frequency", "freq", "rps", "qps"}
	amountWords = []string{"count", "counts", "cnt", "n", "total", "rate", "weight"}
	countWords  = slices.Concat(amountWords[:3], requestWords, amountWords[3:])
	// countQualifiers may stand beside a count word. Any other word, as in "error count" or "hit rate", makes it something else.
	countQualifiers = []string{"request", "req", "view", "access", "page", "number", "num", "no", "of", "sum", "all", "daily",
		"per", "s", "sec", "second", "min", "minute", "hour", "day"}
	// notCountWords mark numbers that are known not to count requests.
	notCountWords = []string{"status", "code", "bytes", "size", "length", "time", "timestamp", "ts", "date", "duration", "latency", "ms", "ttl", "port", "id", "ip", "addr", "version"}
)

func isKeyWord(heading string) bool { return slices.Contains(keyWords, strings.ToLower(heading)) }

// keyRank is the place in keyWords of a heading's last word, as in "Request URL", or -1.
func keyRank(heading string) int {
	words := fleet.HeadingWords(heading)
	if len(words) == 0 || strings.ContainsAny(heading, "/:") {
		return -1
	}
	return slices.Index(keyWords, words[len(words)-1])
}

// countRank is the best place in countWords of a heading's words, or -1 if it is not known to head counts.
func countRank(heading string) int {
	rank := -1
	for _, word := range fleet.HeadingWords(heading) {
		place := slices.Index(countWords, word)
		if place < 0 && !slices.Contains(countQualifiers, word) {
			return -1
		}
		if place >= 0 && (rank < 0 || place < rank) {
			rank = place
		}
	}
	return rank
}

func isKnownNotToCount(heading string) bool {
	return slices.ContainsFunc(fleet.HeadingWords(heading), func(word string) bool { return slices.Contains(notCountWords, word) })
}

// bestColumn returns the first column of the lowest rank, or -1 if none has a rank.
func bestColumn(headings []string, rankOf func(string) int) int {
	best, bestRank := -1, 0
	for i, heading := range headings {
		if rank := rankOf(heading); rank >= 0 && (best < 0 || rank < bestRank) {
			best, bestRank = i, rank
		}
	}
	return best
}

// findHeader returns the form that a header among the first lines describes, or nil if there is none.
// A title may hold the words of a header, so a line with counts below it is preferred.
func findHeader(sample []string) (found *lineForm) {
	first := slices.IndexFunc(sample, func(text string) bool { return !isBlank(text) })
	for i, text := range sample[:min(len(sample), maxTitleLines+1)] {
		// Braces are JSON's or a configuration's.
		if len(text) > maxHeaderBytes || strings.ContainsAny(text, "{}") {
			continue
		}
		if heading := strings.Trim(text, `" `); isKeyWord(heading) && found == nil && (i == first || isBlank(sample[i-1])) {
			form := &lineForm{header: text, headerLine: i + 1, headings: []string{heading}, countColumn: -1}
			if text[0] == '"' {
				form.separator = "," // the keys are in quotes too
			}
			return form
		}
		next := ""
		if j := slices.IndexFunc(sample[i+1:], func(text string) bool { return !isBlank(text) }); j >= 0 {
			next = sample[i+1+j]
		}
		for _, separator := range []string{"\t", ";", ",", " "} {
			form := formOfHeader(text, i+1, separator)
			if form == nil {
				continue
			}
			if form.counted() && form.hasCount(next) {
				return form
			}
			// Spaces also separate the words of a title, or of a key.
			plain := isKeyWord(form.headings[form.keyColumn])
			nextFits := len(form.cellsOf(next)) == len(form.headings)
			if separator == " " && (!plain || !nextFits || !slices.ContainsFunc(form.headings, isKnownNotToCount)) {
				continue
			}
			if found == nil && (form.counted() || plain || i == first && nextFits) {
				found = form
			}
		}
	}
	return found
}

// formOfHeader returns the form that a line describes, or nil if it names no column of keys.
func formOfHeader(text string, line int, separator string) *lineForm {
	f := &lineForm{separator: separator, header: text, headerLine: line}
	f.headings = f.cellsOf(text)
	if len(f.headings) < 2 || slices.ContainsFunc(f.headings, fleet.LooksNumeric) || separator == " " && strings.ContainsAny(text, "\t,;") {
		return nil
	}
	f.keyColumn, f.countColumn = bestColumn(f.headings, keyRank), bestColumn(f.headings, countRank)
	if f.keyColumn < 0 && f.countColumn >= 0 && len(f.headings) == 2 {
		f.keyColumn = 1 - f.countColumn
	}
	if f.keyColumn < 0 {
		return nil
	}
	// A spreadsheet pads a title with empty cells.
	if heading := f.headings[f.keyColumn]; strings.Join(f.headings, "") == heading && !isKeyWord(heading) {
		return nil
	}
	cells, _ := f.cells(text) // it gave the headings above
	f.countFirst, f.padded = f.countColumn == 0, separator == " " || cells[f.keyColumn] != f.headings[f.keyColumn]
	return f
}

// checkColumns refuses a table in which it is not clear which column holds the keys, or the counts.
func (f *lineForm) checkColumns(rows []string) error {
	for _, used := range []int{f.keyColumn, f.countColumn} {
		for i, heading := range f.headings {
			if used >= 0 && i != used && strings.EqualFold(heading, f.headings[used]) {
				return fmt.Errorf("line %d: two columns are headed %.60q; rename or remove one", f.headerLine, heading)
			}
		}
	}
	if f.counted() || f.separator == "" {
		return nil
	}
	numbers, others := make([]int, len(f.headings)), make([]int, len(f.headings))
	for _, row := range rows {
		cells := f.cellsOf(row)
		for i, cell := range cells[:min(len(cells), len(f.headings))] {
			if _, err := fleet.ParseNumber(cell); err == nil || fleet.LooksNumeric(cell) && !strings.Contains(cell, "-") && strings.Count(cell, ".") < 3 {
				numbers[i]++
			} else if cell != "" {
				others[i]++
			}
		}
	}
	for i, heading := range f.headings {
		if i != f.keyColumn && numbers[i] > others[i] && !isKnownNotToCount(heading) {
			return fmt.Errorf("line %d: it is ambiguous whether the numbers under %s count requests; head the column \"count\" if they do, or remove it if each line is one request",
				f.headerLine, f.columnName(i))
		}
	}
	return nil
}
