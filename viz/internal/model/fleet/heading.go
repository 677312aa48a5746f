package fleet

import (
	"strings"
	"unicode"
)

// HeadingWords returns the words of a column's heading, in lower case and without punctuation.
func HeadingWords(heading string) []string {
	return strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
