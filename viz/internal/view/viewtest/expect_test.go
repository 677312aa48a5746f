package viewtest

import (
	"strings"
	"testing"
)

func TestMatches(t *testing.T) {
	text := "Server A has\n11.5% of 1,250 keys." + strings.Repeat(" far", 40) + " end"
	for parts, want := range map[string]bool{
		"server a has 11.5%": true, "11.5%|1,250": true,
		"1,250|11.5%": false, "1.5%": false, "250": false, "11": false, "keys|end": false,
	} {
		if got := Matches(text, strings.Split(parts, "|")...); got != want {
			t.Errorf("%s: got %v, want %v", parts, got, want)
		}
	}
}
