package typeface

import (
	"strings"
	"unicode"
)

// Fit shortens text to a width by putting an ellipsis in its middle, since the
// names in a fleet tend to differ at their ends.
func (f *Face) Fit(text string, size, width float64) string {
	if f.Width(text, size) <= width {
		return text
	}
	runes := []rune(text)
	room := width/size - f.Glyph('…').Advance
	if room < 0 {
		return ""
	}
	head, tail := 0, len(runes)
	for head < tail {
		fromHead := head <= len(runes)-tail
		next := runes[tail-1]
		if fromHead {
			next = runes[head]
		}
		if room -= f.Glyph(next).Advance; room < 0 {
			break
		}
		if fromHead {
			head++
		} else {
			tail--
		}
	}
	return string(runes[:head]) + "…" + string(runes[tail:])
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
			if line != "" && used+space+w <= width {
				line, used = line+" "+word, used+space+w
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

// prefixWithin returns as much of word as fits in a width in ems, and at least one character.
func (f *Face) prefixWithin(word string, ems float64) string {
	var previous rune
	for i, r := range word {
		if ems -= f.Kern(previous, r) + f.Glyph(r).Advance; ems < 0 && i > 0 {
			return word[:i]
		}
		previous = r
	}
	return word
}
