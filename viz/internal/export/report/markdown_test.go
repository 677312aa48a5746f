package report

import "testing"

func TestPunctuationStaysOutsideACodeSpan(t *testing.T) {
	if got, want := escapeMarkdown("(it hashes $uri), not $a or f($b)."), "(it hashes `$uri`), not `$a` or `f($b)`."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
