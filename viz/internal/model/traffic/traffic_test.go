package traffic

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func describe(text string) string {
	var got strings.Builder
	_, err := Read(strings.NewReader(text), func(key string, count float64) error {
		_, err := fmt.Fprintf(&got, "%s=%v|", key, count)
		return err
	})
	if err != nil {
		return err.Error()
	}
	return got.String()
}

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\nb\na":                           "a=1|b=1|a=1|",
		"17\n18\n":                            "17=1|18=1|",
		"a\nb,2\nc\n":                         "a=1|b,2=1|c=1|",
		"key\n1,2\n3,4\n":                     "1,2=1|3,4=1|",
		"a,1\t3\r\nb\t2.0\r\n":                "a,1=3|b=2|",
		"a,b,3\n\"c,\"\"d\",2\n":              `a,b=3|c,"d=2|`,
		"thing,amount\na,3\n":                 "a=3|",
		"Top keys\n\nHits;Region;URL\n3;x;/a": "/a=3|",
		"   12 a b\n1234567 7\n":              "a b=12|7=1.234567e+06|",
		"a,3\nb,4\nTotal,7\n":                 "a=3|b=4|",
		"a 3\nb 4\n":                          "a=3|b=4|",
	} {
		if got := describe(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"":                                 "no keys",
		"a,1\nb,2\nc,x\n":                  `line 3: count "x" is not a number`,
		"a;1.200\n":                        "ambiguous",
		"a\t-1\n":                          "line 1: count -1 is negative",
		"a\t1,250\n":                       "ambiguous",
		strings.Repeat("a,1\n", 300) + "b": "line 301",
	} {
		if got := describe(text); !strings.Contains(got, want) {
			t.Errorf("%.20q gave %q, want %q", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"key,count\n\"a\",1.250,5\n", "  3 a\n", "n;x;url\n1 250;;b", "a\t1,250,000.5\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Read(strings.NewReader(text), func(key string, count float64) error {
			if count < 0 || math.IsNaN(count) || math.IsInf(count, 0) {
				t.Errorf("key %q has count %v", key, count)
			}
			return nil
		})
	})
}

func BenchmarkReadMillionLines(b *testing.B) {
	for name, line := range map[string]string{"keys": "/img/%d\n", "csv": "/img/%d,25\n", "quoted": "\"/img/%d\",25\n", "uniq": "     25 /img/%d\n"} {
		var text strings.Builder
		for i := range 1_000_000 {
			fmt.Fprintf(&text, line, i)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Read(strings.NewReader(text.String()), func(string, float64) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
