package ui

import "unicode"

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// back returns the start of the stretch before at whose characters are, or are not, part of a word.
func (e *editor) back(at int, word bool) int {
	for start := e.lineStart(at); at > start && inWord(e.text[at-1]) == word; {
		at--
	}
	return at
}

// forward is back in the other direction.
func (e *editor) forward(at int, word bool) int {
	for end := e.lineEnd(at); at < end && inWord(e.text[at]) == word; {
		at++
	}
	return at
}

// wordStart returns the start of the word before the caret. A line break counts as a word.
func (e *editor) wordStart() int { return min(e.back(e.back(e.caret, false), true), e.caret-1) }

// wordEnd returns the end of the word after the caret.
func (e *editor) wordEnd() int { return max(e.forward(e.forward(e.caret, false), true), e.caret+1) }

// wordKey applies a key that was pressed with Ctrl, and reports whether it moves or deletes by words.
func (e *editor) wordKey(key string, shift bool) bool {
	switch key {
	case "ArrowLeft":
		e.moveTo(e.wordStart(), shift)
	case "ArrowRight":
		e.moveTo(e.wordEnd(), shift)
	case "Backspace", "Delete":
		if e.anchor == e.caret && key == "Backspace" {
			e.moveTo(e.wordStart(), true)
		} else if e.anchor == e.caret {
			e.moveTo(e.wordEnd(), true)
		}
		e.replaceSelection("")
	default:
		return false
	}
	return true
}

// pointAt follows a pointer that is held at a place in the text. One click puts the caret
// there and a drag selects from it, two clicks select the word, and three the line.
func (e *editor) pointAt(at, clicks int, pressed bool) {
	switch {
	case clicks < 2:
		e.moveTo(at, !pressed)
	case !pressed:
	case clicks > 2:
		e.anchor, e.caret = e.lineStart(at), e.lineEnd(at)
	default:
		if e.anchor, e.caret = e.back(at, true), e.forward(at, true); e.anchor == e.caret {
			e.anchor, e.caret = e.back(at, false), e.forward(at, false)
		}
	}
}
