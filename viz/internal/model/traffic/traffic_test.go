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
		"a\n\nb\na":                                    "a=1|b=1|a=1|",
		"17\n18\n":                                     "17=1|18=1|",
		"a\nb,2\nc\n":                                  "a=1|b,2=1|c=1|",
		"key\n1,2\n3,4\n":                              "1,2=1|3,4=1|",
		"a,1\t3\r\nb\t2.0\r\n":                         "a,1=3|b=2|",
		"a,b,3\n\"c,\"\"d\",2\n":                       `a,b=3|c,"d=2|`,
		"thing,count\na,3\n":                           "a=3|",
		"url,status\n/a,200\n/b,404\n/a,200\n":         "/a=1|/b=1|/a=1|",
		"url status\n/a 200\n/b 404\n":                 "/a=1|/b=1|",
		"url,views,country\n/a,2000,US\n/b,10,DE\n":    "/a=2000|/b=10|",
		"url,error count,Number of requests\n/a,1,7\n": "/a=7|",
		"url,method\n/a,GET\n":                         "/a=1|",
		"key count\n1001 55\n1002 7\n":                 "1001=55|1002=7|",
		"1001 55\nabc 7\nd    2\n":                     "1001=55|abc=7|d=2|",
		"     55 1001\n      7 1002\n":                 "1001=55|1002=7|",
		"Requests, by url\ncount, url\n3, /a\n":        "/a=3|",
		"Top keys,,\n\nurl,hits,\n/a,3,\n":             "/a=3|",
		"Top keys\n\nurl\n/a\n":                        "/a=1|",
		"\"url\"\n\"/a,b\"\n":                          "/a,b=1|",
		"a,1\nSubtotal,1\nb,2\nc,3\nSubtotal,5\n,6\n":  "a=1|b=2|c=3|",
		"key,count\n/a,200\n/b,404\n":                  "/a=200|/b=404|",
		"Top keys\n\nHits;Region;URL\n3;x;/a":          "/a=3|",
		"   12 a b\n1234567 7\n":                       "a b=12|7=1.234567e+06|",
		"a,3\nb,4\nTotal,7\n":                          "a=3|b=4|",
		"a,3,\nb,4,\n":                                 "a=3|b=4|",
		"Top keys,\n,\na,3\n":                          "a=3|",
		"# on 2025-01-01\nsep=;\na;3\n":                "a=3|",
		"```csv\na,3\n```\n":                           "a=3|",
		"url,status\n/a,200\nTotal,200\n":              "/a=1|",
		"a 3\nb 4\n":                                   "a=3|b=4|",
	} {
		if got := describe(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"":                                      "no keys",
		"a,1\nb,2\nc,x\n":                       `line 3: count "x" is not a number`,
		"thing,amount\na,3\n":                   `line 1: "amount" is not known to be a count`,
		"thing,amount\n\na,3\n":                 "not known to be a count",
		"url,score\n/a,3\n":                     `line 1: it is ambiguous whether the numbers under "score"`,
		"url,hit rate,country\n/a,0.5,US\n":     `under "hit rate"`,
		"url,hits,Hits\n/a,1,2\n":               "two columns",
		"1001 55\n1002 7\n":                     "either number",
		"/a,200\n/b,404\n":                      "status codes",
		"/a,3,US\n/b,4,DE\n":                    "3 columns",
		"page,seen,country\n/a,3,US\n/b,4,DE\n": "3 columns",
		"GET /a 17\nGET /b 9\n":                 "3 columns",
		"url,hits\nTotal,5\n/a,2\n/b,3\n":       `line 2: "Total" is the sum`,
		"a,1e308\nb,1e308\n":                    "too large",
		"\x1f\x8b\x08\x00":                      "gzip",
		`::1 - - [10/Oct/2025:13:55:36 +0000] "GET /a HTTP/1.1" 200 12`: "access log",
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

func TestReadSaysWhatItUnderstood(t *testing.T) {
	for text, want := range map[string]string{
		"a\n":                          "a list of keys, where each line is one request",
		"      3 a\n":                  "a count, a space and a key on each line",
		"url,views,country\n/a,2,US\n": `a table: keys from "url", counts from "views"; "country" is not used`,
		"url,status,\n/a,200,x\n":      `a table: keys from "url", and each line is one request; "status" and column 3 are not used`,
		"Top\nMay\nurl,n\n/a,2\nurl,n\nTotal,2\n": `a table: keys from "url", counts from "n"; line 1 and 1 more are skipped as a title; ` +
			"line 5 is skipped as a repeated header; line 6 is skipped as a total",
		"a,1\ntotal,9\n": `a key, a comma and a count on each line; "total" on line 2 counts as a key, since it is not the sum of the lines above`,
	} {
		if got, err := Read(strings.NewReader(text), func(string, float64) error { return nil }); got != want {
			t.Errorf("%q is read as %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestEvidenceIn(t *testing.T) {
	for want, texts := range map[Evidence][]string{
		NoEvidence:  {"", "a 2\nb 3\n", "/run/a.sock\n/tmp/mc\n", "http://a:80\nhttp://b/\n", "# url,hits\na\n"},
		KeyLines:    {"/a.png\n/b\n", "/a,3\n", "https://a.test/b 3\n", "     12 user:1\n", "url,status\na,200\n", "key\na\n", "page,views\na,1\n"},
		CountedKeys: {"host,path,hits\na,/b,1\n", "\xff\xfek\x00e\x00y\x00,\x00r\x00p\x00s\x00"},
	} {
		for _, text := range texts {
			if got := EvidenceIn(text); got != want {
				t.Errorf("%q has evidence %d, want %d", text, got, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"key,count\n\"a\",1.250,5\n", "  3 a\n", "n;x;url\n1 250;;b", "a\t1,250,000.5\n",
		"T\n\nurl status\n/a 200\n", "\"url\"\n\"a\n", "url,n,x\na,1,\nTotal,1,\n", "count key\n1 2\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		EvidenceIn(text)
		readAs, err := Read(strings.NewReader(text), func(key string, count float64) error {
			if count < 0 || math.IsNaN(count) || math.IsInf(count, 0) {
				t.Errorf("key %q has count %v", key, count)
			}
			return nil
		})
		if (readAs == "") == (err == nil) {
			t.Errorf("read as %q, with the error %v", readAs, err)
		}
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
