package ui

import (
	"strings"
	"testing"

	"ringscope/viz/internal/draw/shape"
)

func TestKeysMoveOverAndDeleteWholeClusters(t *testing.T) {
	for keys, want := range map[string]string{
		"Backspace":                   "e\u0301🇯🇵\n東",
		"ArrowLeft x":                 "e\u0301🇯🇵\n東x👨‍👩‍👧",
		"ArrowUp Home Delete":         "🇯🇵\n東👨‍👩‍👧",
		"ArrowUp Home ArrowRight x":   "e\u0301x🇯🇵\n東👨‍👩‍👧",
		"Home ArrowRight ArrowUp x":   "xe\u0301🇯🇵\n東👨‍👩‍👧",
		"Home Backspace Backspace":    "e\u0301東👨‍👩‍👧",
		"ArrowUp End ArrowDown End x": "e\u0301🇯🇵\n東👨‍👩‍👧x",
	} {
		e := editor{multiline: true}
		e.replaceSelection("e\u0301🇯🇵\n東👨‍👩‍👧")
		for key := range strings.SplitSeq(keys, " ") {
			e.handle(Event{Kind: KeyPress, Key: key}, nil)
		}
		if got := string(e.text); got != want {
			t.Errorf("%s gives %q, want %q", keys, got, want)
		}
	}
}

func TestAClickLandsBetweenClusters(t *testing.T) {
	line, style := []rune("a🇯🇵b"), shape.Style{Size: 14}
	for x := 0.0; x < style.Width(string(line)); x++ {
		if runeAt(line, x, style) == 2 {
			t.Fatalf("a click at %g px splits the flag", x)
		}
	}
}
