package ui

import (
	"strings"
	"testing"

	"ringscope/viz/internal/draw/shape"
)

func TestTypedNumbers(t *testing.T) {
	s := Slider{Label: "k", Min: 1, Max: 1e6, Step: 1, Unit: " bits"}
	for text, want := range map[string]float64{"160": 160, " 2,048 ": 2048, "10k": 1e4, "1.5k": 1500, "1M": 1e6, "1e3": 1000, "32 bits": 32, "65 536": 65536} {
		if got, err := s.Parse(text); got != want || err != nil {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"": "not a number", "NaN": "not a number", "0": "not between 1", "Inf": "not between", "2.5": "whole", "1,5": "decimal point"} {
		if _, err := s.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestLogSliderReachesItsEndsAndItsStop(t *testing.T) {
	s := Slider{Min: 1, Max: 65536, Step: 1, Log: true, Stops: []float64{2048}}
	for position, want := range map[float64]float64{-1: 1, 0: 1, 0.5: 260, s.position(2048) + 0.005: 2048, 1: 65536} {
		if got := s.valueAt(position, 0.01); got != want {
			t.Errorf("at %v it is %v, want %v", position, got, want)
		}
	}
}

func TestEditor(t *testing.T) {
	var copied string
	e := editor{multiline: true}
	for chord := range strings.SplitSeq("a é c Enter d ArrowUp Shift+End Ctrl+x ArrowDown Backspace Home Delete Backspace x", " ") {
		event := Event{Kind: KeyPress}
		chord, event.Ctrl = strings.CutPrefix(chord, "Ctrl+")
		event.Key, event.Shift = strings.CutPrefix(chord, "Shift+")
		if !e.handle(event, func(text string) { copied = text }) {
			t.Fatalf("%s was not handled", chord)
		}
	}
	e.handle(Event{Kind: Paste, Text: "1\r\n2\x00"}, nil)
	if got := string(e.text); got != "ax1\n2" || copied != "éc" {
		t.Errorf("the text is %q, and %q was cut", got, copied)
	}
}

func TestAnXStandsForTheTimesSign(t *testing.T) {
	s := Slider{Min: 1, Max: 2, Step: 0.01, Unit: "×"}
	for _, text := range []string{"1.1", "1.1×", "1.1x", "1.1 X", "1.1*"} {
		if got, err := s.Parse(text); got != 1.1 || err != nil {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	if _, err := (Slider{Max: 100, Unit: "%"}).Parse("2x"); err == nil {
		t.Error("2x was taken as a percentage")
	}
}

func TestEditingByWords(t *testing.T) {
	// The caret is at the bar.
	for _, c := range []struct{ before, key, after string }{
		{"café-01.net  |2", "ArrowLeft", "café-01.|net  2"},
		{"|café-01", "ArrowRight", "café|-01"},
		{"café|-01.net", "Delete", "café|.net"},
		{"a 1\nb_c| 2", "Backspace", "a 1\n| 2"},
		{"a 1\n|b", "Backspace", "a 1|b"},
		{"a|\nb", "ArrowRight", "a\n|b"},
		{"|a", "Backspace", "|a"},
		{"a|", "Delete", "a|"},
	} {
		head, tail, _ := strings.Cut(c.before, "|")
		e := editor{text: []rune(head + tail), multiline: true}
		e.moveTo(len([]rune(head)), false)
		e.handle(Event{Kind: KeyPress, Key: c.key, Ctrl: true}, nil)
		if got := string(e.text[:e.caret]) + "|" + string(e.text[e.caret:]); got != c.after {
			t.Errorf("Ctrl+%s on %q gave %q, want %q", c.key, c.before, got, c.after)
		}
	}
}

func TestExportsKeepOnlyTheValuesOfWidgets(t *testing.T) {
	c, r, n := New(), shape.Box(0, 0, 300, 32), 1
	choice := Choice[int]{ID: "choice", Options: []Option[int]{{1, "chosen"}}}
	c.Begin(Event{Kind: FocusOn, Text: "check"}, shape.Box(0, 0, 800, 600), 0)
	c.Hidden(func() { c.Button(r, Button{Label: "hidden"}) })
	c.Label("picture", r, c.Theme.Body())
	c.Button(r, Button{ID: "button", Label: "button"})
	c.Checkbox(r, "check", "check", true)
	Segments(c, r, &n, choice)
	Select(c, r, n, choice, nil)
	c.Field(r, "", Field{ID: "empty", Placeholder: "placeholder"})
	Slide(c, ColumnIn(r), &n, Slider{ID: "slider", Label: "k", Max: 9, Ticks: []float64{9}})
	c.ScreenOnly(func() { c.Label("hint", r, c.Theme.Body()) })
	var kept []string
	for _, s := range c.Exported(0, len(c.Shapes)) {
		if s.Kind != shape.KindClip {
			kept = append(kept, s.Text)
		}
	}
	if got := strings.Join(kept, ","); got != "picture,chosen,k,1" {
		t.Errorf("the export has %q", got)
	}
}
