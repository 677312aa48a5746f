package scenario

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ringscope/ring"
)

// parseMoves reads the points that were dragged: index@position@server, between commas.
func parseMoves(text string) ([]ring.Move, error) {
	var moves []ring.Move
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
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
	_, err := parseMoves(text)
	return err
}

func (r Ring) moves() []ring.Move {
	moves, _ := parseMoves(r.Value(ring.SettingMoves)) // checked when it was set
	return moves
}

// WithMove returns r with a point put in a new place.
func (r Ring) WithMove(move ring.Move) Ring {
	others := slices.DeleteFunc(r.moves(), func(old ring.Move) bool { return old.Server == move.Server && old.Index == move.Index })
	var entries []string
	for _, each := range append(others, move) {
		entries = append(entries, fmt.Sprintf("%d@%s@%s", each.Index, formatPosition(each.To), url.PathEscape(each.Server)))
	}
	return r.WithValue(ring.SettingMoves, strings.Join(entries, ","))
}
