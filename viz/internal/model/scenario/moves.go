package scenario

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ringscope/ring"
)

// Moves lists the points that were dragged, as index@position@server between commas.
type Moves string

func (m Moves) parse() ([]ring.Move, error) {
	var moves []ring.Move
	for entry := range strings.FieldsFuncSeq(string(m), func(r rune) bool { return r == ',' }) {
		indexText, rest, _ := strings.Cut(entry, "@")
		positionText, serverText, _ := strings.Cut(rest, "@")
		index, indexErr := strconv.ParseUint(indexText, 10, 31)
		to, positionErr := parsePosition(positionText)
		server, serverErr := url.PathUnescape(serverText)
		if indexErr != nil || positionErr != nil || serverErr != nil || server == "" || checkText(entry) != nil {
			return nil, fmt.Errorf("must each be index@position@server, not %s", quote(entry))
		}
		moves = append(moves, ring.Move{Server: server, Index: int(index), To: to})
	}
	return moves, nil
}

func checkMoves(text string) error {
	_, err := Moves(text).parse()
	return err
}

func (m Moves) list() []ring.Move {
	moves, _ := m.parse() // checked when it was set
	return moves
}

// With returns m with a point put in a new place.
func (m Moves) With(move ring.Move) Moves {
	others := slices.DeleteFunc(m.list(), func(old ring.Move) bool { return old.Server == move.Server && old.Index == move.Index })
	var entries []string
	for _, each := range append(others, move) {
		entries = append(entries, fmt.Sprintf("%d@%s@%s", each.Index, formatPosition(each.To), url.PathEscape(each.Server)))
	}
	return Moves(strings.Join(entries, ","))
}
