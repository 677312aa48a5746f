package scenario

import (
	"fmt"
	"slices"
	"strconv"
)

const (
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	// Colors is the size of the largest fleet in which each server has its own color.
	Colors = 8
)

// A mark is a server's letter and color, each counted from 1. Zero leaves it to be chosen.
// A Fleet holds marks only after an edit that would otherwise have changed them.
type mark struct{ letter, color int }

func (m mark) letterText() string {
	if m.letter == 0 {
		return ""
	}
	return letters[m.letter-1 : m.letter]
}

// String writes a mark as "C" or, with a color, "J2".
func (m mark) String() string {
	if m.color == 0 {
		return m.letterText()
	}
	return m.letterText() + strconv.Itoa(m.color)
}

func parseMark(text string) (mark, error) {
	if text == "" {
		return mark{}, nil
	}
	m := mark{letter: int(text[0]) - 'A' + 1}
	m.color, _ = strconv.Atoi(text[1:]) // the comparison with text finds any mistake
	if m.letter < 1 || m.letter > len(letters) || m.color < 0 || m.color > Colors || m.String() != text {
		return mark{}, fmt.Errorf("%s is not a letter from A to Z with an optional color from 1 to %d", quote(text), Colors)
	}
	return m, nil
}

// marksOf returns the marks of the servers of runs, or nil if they have none or are too many for letters.
func marksOf(runs []run, count int) []mark {
	if count > len(letters) || !slices.ContainsFunc(runs, func(r run) bool { return r.mark != mark{} }) {
		return nil
	}
	marks := make([]mark, count)
	for _, each := range runs {
		marks[each.start] = each.mark
	}
	return completeMarks(marks)
}

// completeMarks gives the first free letter to each server that has none, or has an earlier
// server's. It does the same for colors, but first tries the color of the server's letter.
func completeMarks(marks []mark) []mark {
	assign := func(limit int, choices ...func(m mark) int) []int {
		values := make([]int, len(marks))
		firstFree := func(mark) int {
			free := 1
			for slices.Contains(values, free) {
				free++
			}
			return free
		}
		for _, choice := range append(choices, firstFree) {
			for i, m := range marks {
				if v := choice(m); values[i] == 0 && v <= limit && !slices.Contains(values, v) {
					values[i] = v
				}
			}
		}
		return values
	}
	letterOf, colorOf := func(m mark) int { return m.letter }, func(m mark) int { return m.color }
	for i, letter := range assign(len(letters), letterOf) {
		marks[i].letter = letter
	}
	for i, color := range assign(Colors, colorOf, letterOf) {
		if marks[i].color = color; len(marks) > Colors {
			marks[i].color = 0
		}
	}
	return marks
}

// allMarks returns the mark of every server of a fleet that is small enough for letters.
func (r *Roster) allMarks() []mark {
	if r.marks != nil {
		return r.marks
	}
	marks := make([]mark, r.count)
	for i := range marks {
		if marks[i].letter = r.rank(i, len(letters)) + 1; r.count <= Colors {
			marks[i].color = r.Color(i) + 1
		}
	}
	return marks
}

// keepingMarks returns the Fleet of runs, in which the servers that old has too keep their letters and colors.
func keepingMarks(runs []run, old Ring) Fleet {
	var servers []run
	for i := range runs {
		runs[i].mark = mark{}
		for offset := 0; offset < runs[i].count && len(servers) <= len(letters); offset++ {
			servers = append(servers, runOf(runs[i].at(offset)))
		}
	}
	unmarked := fleetOfRuns(runs)
	if len(servers) > len(letters) {
		return unmarked
	}
	before := old.Roster()
	if before.Len() > len(letters) {
		return unmarked
	}
	marks, oldMarks := make([]mark, len(servers)), before.allMarks()
	for i, s := range servers {
		if at := before.Index(s.Name); at >= 0 {
			marks[i] = oldMarks[at]
		}
	}
	if slices.Equal(completeMarks(marks), Ring{Fleet: unmarked}.Roster().allMarks()) {
		return unmarked
	}
	for i, m := range marks {
		if servers[i].mark = m; m.color == m.letter {
			servers[i].mark.color = 0
		}
	}
	return fleetOfRuns(servers)
}

// LetteredLike returns r with the letters and colors that old gives the servers that both have.
func (r Ring) LetteredLike(old Ring) Ring {
	if r.Fleet != "" {
		r.Fleet = keepingMarks(r.Roster().runs, old)
	}
	return r
}

// withoutMarks returns r with the letters and colors that follow from its list.
func (r Ring) withoutMarks() Ring {
	if r.Fleet == "" || r.N > len(letters) {
		return r
	}
	runs := r.Roster().runs
	for i := range runs {
		runs[i].mark = mark{}
	}
	r.Fleet = fleetOfRuns(runs)
	return r
}
