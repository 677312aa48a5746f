package ui

import (
	"slices"
	"unicode"
)

// A textEdit replaced removed by inserted. Undo keeps these and not whole texts, which may be megabytes long.
type textEdit struct {
	at                int
	removed, inserted []rune
}

func editBetween(before, after []rune) textEdit {
	at := 0
	for at < min(len(before), len(after)) && before[at] == after[at] {
		at++
	}
	before, after = before[at:], after[at:]
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return textEdit{at, slices.Clone(before), slices.Clone(after)}
}

func (t textEdit) typesCharacter() bool { return len(t.removed) == 0 && len(t.inserted) == 1 }

// A textHistory holds the edits to undo and redo.
type textHistory struct {
	past, future []textEdit
	// typing is set while the last edit is a word that the next character may extend.
	typing bool
}

func (h *textHistory) record(before, after []rune) {
	edit := editBetween(before, after)
	if len(edit.removed)+len(edit.inserted) == 0 {
		return
	}
	if last := len(h.past) - 1; h.typing && edit.typesCharacter() && edit.at == h.past[last].at+len(h.past[last].inserted) {
		h.past[last].inserted = append(h.past[last].inserted, edit.inserted...)
	} else {
		h.past = append(h.past, edit)
	}
	h.future, h.typing = nil, edit.typesCharacter() && !unicode.IsSpace(edit.inserted[0])
}

// step reverses the last edit of from, and adds the reversal to to.
func (h *textHistory) step(e *editor, from, to *[]textEdit) {
	last := len(*from) - 1
	if last < 0 {
		return
	}
	edit := (*from)[last]
	*from, *to, h.typing = (*from)[:last], append(*to, textEdit{edit.at, edit.inserted, edit.removed}), false
	e.anchor, e.caret = edit.at, edit.at+len(edit.inserted)
	e.replaceSelection(string(edit.removed))
}
