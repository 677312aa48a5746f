package ui

import (
	"strings"
	"testing"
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
