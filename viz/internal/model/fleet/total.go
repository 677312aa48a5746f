package fleet

import (
	"slices"
	"strings"
)

var totalWords = []string{"total", "totals", "subtotal", "sub-total", "sum", "average", "mean"}

// IsTotal reports whether a cell is the label of a row that sums up others, such as
// "Total:", "Grand total" or "Subtotal (east)".
func IsTotal(cell string) bool {
	cell = strings.Trim(cell, " *:")
	first, _, _ := strings.Cut(cell, " ")
	last := cell[strings.LastIndexByte(cell, ' ')+1:]
	first = strings.TrimSuffix(first, ":")
	return slices.ContainsFunc(totalWords, func(word string) bool {
		return len(first) == len(word) && strings.EqualFold(first, word) || len(last) == len(word) && strings.EqualFold(last, word)
	})
}
