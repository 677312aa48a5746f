package fleet

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestDecode(t *testing.T) {
	for _, data := range []string{"é1", "\ufeffé1", "\xff\xfe\xe9\x001\x00", "\xfe\xff\x00\xe9\x001"} {
		if text, err := Decode([]byte(data)); text != "é1" || err != nil {
			t.Errorf("Decode(%q) = %q, %v", data, text, err)
		}
	}
	if _, err := Decode(make([]byte, MaxFileBytes+1)); err == nil || !strings.Contains(err.Error(), "16 MB") {
		t.Errorf("a file over the limit gave %v", err)
	}
}

func TestScanKeysKeepsBytes(t *testing.T) {
	for text, want := range map[string][]string{
		" a \r\n\n\xff#\tb":        {" a ", "", "\xff#\tb"},
		"a\rb\r\rc\r\n\nd\r\n":     {"a", "b", "", "c", "", "d"},
		"\ufeffa\n\xff\n":          {"a", "\xff"},
		"\xff\xfea\x00\n\x00b\x00": {"a", "b"},
	} {
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			var keys []string
			err := ScanKeys(r, func(key string) error { keys = append(keys, key); return nil })
			if err != nil || !slices.Equal(keys, want) {
				t.Errorf("ScanKeys(%q) = %q, %v", text, keys, err)
			}
		}
	}
	err := ScanKeys(strings.NewReader("a\n"+strings.Repeat("x", 2<<20)), func(string) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("an endless line gave %v", err)
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"3.0": 3, "7,68": 7.68, "0,960": 0.96, "1e3": 1000, "1 250": 1250, "1,250,000": 1250000,
		"1.250.000": 1250000, "1,250.5": 1250.5, "1.250,5": 1250.5,
	} {
		if got, err := ParseNumber(text); got != want || err != nil {
			t.Errorf("ParseNumber(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1,250", "NaN", "Inf", "0x10", "1e999", "1 2", "10.0.0.1"} {
		if got, err := ParseNumber(text); err == nil {
			t.Errorf("ParseNumber(%q) = %v", text, got)
		}
	}
}
