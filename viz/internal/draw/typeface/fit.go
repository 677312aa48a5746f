package typeface

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fit shortens text to a width by putting an ellipsis in its middle, since the
// names in a fleet tend to differ at their ends.
func (f *Face) Fit(text string, size, width float64) string {
	if f.Width(text, size) <= width {
		return text
	}
	clusters := slices.AppendSeq(make([]string, 0, len(text)), Clusters(text))
	room := width/size - f.Glyph('…').Advance
	if room < 0 {
		return ""
	}
	head, tail := 0, len(clusters)
	for head < tail {
		fromHead := head <= len(clusters)-tail
		next := clusters[tail-1]
		if fromHead {
			next = clusters[head]
		}
		if room -= f.Width(next, 1); room < 0 {
			break
		}
		if fromHead {
			head++
		} else {
			tail--
		}
	}
	for {
		short := strings.Join(clusters[:head], "") + "…" + strings.Join(clusters[tail:], "")
		// Letters that join can be wider together than apart.
		if !f.needsFallback(short) || f.Width(short, size) <= width {
			return short
		}
		if head > len(clusters)-tail {
			head--
		} else {
			tail++
		}
	}
}

// Wrap breaks text into lines no wider than width, at spaces and newlines. A
// size stays with its unit, and a word longer than a line is split.
func (f *Face) Wrap(text string, size, width float64) []string {
	var lines []string
	space := f.Glyph(' ').Advance * size
	for paragraph := range strings.SplitSeq(text, "\n") {
		line, used := "", 0.0
		for _, word := range words(paragraph) {
			w := f.Width(word, size)
			together := used + space + w
			if line != "" && strings.ContainsFunc(word, isShaped) {
				together = f.Width(line+" "+word, size) // the space may be the fallback's
			}
			if line != "" && together <= width {
				line, used = line+" "+word, together
				continue
			}
			if line != "" {
				lines = append(lines, line)
			}
			for line, used = word, w; used > width; used = f.Width(line, size) {
				head := f.prefixWithin(line, width/size)
				if head == line {
					break // a single character, wider than the line
				}
				lines, line = append(lines, head), line[len(head):]
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// words splits a paragraph at its spaces, except those between a number and a unit of bytes.
func words(paragraph string) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(paragraph, func(r rune) bool { return r == ' ' }) {
		unit, last := strings.TrimRight(word, ".,;:)"), len(found)-1
		if last >= 0 && len(unit) <= 2 && strings.HasSuffix(unit, "B") && unicode.IsDigit(rune(found[last][len(found[last])-1])) {
			found[last] += " " + word
		} else {
			found = append(found, word)
		}
	}
	return found
}

// prefixWithin returns as much of word as fits in a width in ems, and at least one cluster.
func (f *Face) prefixWithin(word string, ems float64) string {
	var ends []int
	end, room, previous := 0, ems, rune(0)
	for cluster := range Clusters(word) {
		first, _ := utf8.DecodeRuneInString(cluster)
		if room -= f.Kern(previous, first) + f.Width(cluster, 1); room < 0 && end > 0 {
			break
		}
		end, previous = end+len(cluster), first
		ends = append(ends, end)
	}
	// Letters that join can be wider together than apart.
	for i := len(ends) - 2; i >= 0 && f.Width(word[:end], 1) > ems; i-- {
		end = ends[i]
	}
	return word[:end]
}
