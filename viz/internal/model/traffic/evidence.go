package traffic

import (
	"errors"
	"slices"
	"strings"

	"ringscope/viz/internal/model/fleet"
)

// Evidence is how strongly a text shows that it holds keys, and not servers.
type Evidence int

// The grades of evidence.
const (
	// NoEvidence is for lines such as "a 2", which could be either.
	NoEvidence Evidence = iota
	// KeyLines is for URLs, the output of uniq -c, or a column of keys. A table of servers may have such a column too.
	KeyLines
	// CountedKeys is for a header that names both keys and their requests.
	CountedKeys
)

// judgedBytes is small, since the start of every fleet file is judged.
const judgedBytes = 8 << 10

var errSampled = errors.New("the sample is complete")

// EvidenceIn judges a text by its first lines.
func EvidenceIn(text string) Evidence {
	var sample []string
	// Whatever ends the scan, the lines before it are the sample.
	_ = fleet.ScanKeys(strings.NewReader(text[:min(len(text), judgedBytes)]), func(line string) error {
		if sample = append(sample, line); len(sample) == sampleLines {
			return errSampled
		}
		return nil
	})
	sample = slices.DeleteFunc(sample, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") })
	if f := findHeader(sample); f != nil {
		keys, requests := keyRank(f.headings[f.keyColumn]) >= 0, false
		if f.counted() {
			word := countWords[countRank(f.headings[f.countColumn])]
			requests = word == "count" || slices.Contains(requestWords, word)
		}
		switch {
		case keys && requests:
			return CountedKeys
		case keys || requests:
			return KeyLines
		}
	}
	if keys, lines := countLines(sample, func(line string) bool { return isUniqLine(line) || holdsURL(line) }); 2*keys > lines {
		return KeyLines
	}
	return NoEvidence
}

// isUniqLine reports whether a line starts with a count that is padded as GNU's or BSD's uniq -c pads it.
func isUniqLine(line string) bool {
	count, key, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
	width := len(line) - len(key) - 1
	return key != "" && line[0] == ' ' && (width == 7 || width == 4) && strings.Trim(count, "0123456789") == ""
}

// holdsURL reports whether a line's first or second cell is a URL with a path, or a path that is no socket's.
func holdsURL(line string) bool {
	cells := make([]string, 0, 2)
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t,;\"", r) }) {
		if cells = append(cells, cell); len(cells) == 2 {
			break
		}
	}
	if len(cells) > 1 && (fleet.LooksNumeric(cells[0]) || cells[0] == "GET") {
		cells = cells[1:]
	}
	if len(cells) == 0 {
		return false
	}
	if scheme, rest, _ := strings.Cut(cells[0], "://"); scheme == "http" || scheme == "https" {
		_, path, _ := strings.Cut(rest, "/")
		return path != ""
	}
	return strings.HasPrefix(cells[0], "/") && !strings.HasPrefix(cells[0], "//") && !fleet.IsSocket(cells[0])
}
