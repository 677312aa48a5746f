package report_test

import (
	"encoding/xml"
	"errors"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ringscope/viz/internal/documents"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
)

func write(t *testing.T, s scenario.Scenario, format result.ReportFormat, keys result.KeyFile) string {
	t.Helper()
	s.Migrate.Workload.Sites, s.Migrate.Workload.Catalogue, s.Migrate.Workload.Rate = 2, 2000, 500
	job := result.Report{Scenario: s, Link: s.Link(scenario.DefaultBaseURL), Format: format, Keys: keys}
	written, err := result.Run(t.Context(), job, documents.All{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return written.Content
}

func parse(t *testing.T, keys string) scenario.Scenario {
	t.Helper()
	s, err := scenario.ParseLink("#v=1&view=review&" + keys)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAChangeIsReportedInOrder(t *testing.T) {
	t.Parallel()
	s := parse(t, "system=pingora-v2&n=12&to-k=4&max-load=1.2")
	for _, format := range []result.ReportFormat{result.HTML, result.Markdown} {
		rest := write(t, s, format, result.KeyFile{})
		for _, text := range []string{
			"Fails: the busiest server is at", "k becomes 4", "Many keys change server", "Findings", "too few points", "new in v2", "Raise k to 160",
			"Before and after", "Busiest server", "× on 10.0.0.", "Imbalance (CV)", "Collisions", "Ring memory", "11.5 kB", "288 B", "Keys moved",
			"Load before", "Drill: lose any one server", "Rollout: staged", "Origin traffic", "Assumptions", "Reproduce it", "to-k=4",
		} {
			var found bool
			if _, rest, found = strings.Cut(rest, text); !found {
				t.Fatalf("%s: %q is missing, or out of order", format, text)
			}
		}
	}
}

var hostileNames = []string{
	`<script>alert(1)</script>`, `</svg><img/src=x/onerror=alert(1)>`, `"onmouseover="x`, `{{.Link}}%s`, `&lt;b&gt;`,
	`a|b\|c`, "``x`y", `**bold**_it_~~s~~`, `[x](javascript:alert(1))`, `![x](//host.invalid/p.png)`,
	`@team`, `www.host.invalid`, `:smile:`, `$x^2$`, `東京 <b>1</b>`,
}

// hostile returns a change to servers, zones and keys that all have hostile names.
func hostile(t *testing.T) (scenario.Scenario, result.KeyFile) {
	var servers []fleet.Server
	for i, name := range hostileNames {
		servers = append(servers, fleet.Server{Name: name, Weight: 1, Zone: hostileNames[i%3]})
	}
	s := parse(t, "system=envoy&min-ring-size=100")
	var err error
	if s.Ring, err = s.Ring.With(scenario.Settings{"fleet": string(scenario.FleetOf(servers))}); err != nil {
		t.Fatal(err)
	}
	return s.WithChange(scenario.Fail), result.KeyFile{Name: "<i>keys</i>", Content: "key\n<u>k</u>\n\x1b[2J\xff\n"}
}

func TestNamesStayTextInHTML(t *testing.T) {
	t.Parallel()
	s, keys := hostile(t)
	decoder := xml.NewDecoder(strings.NewReader(write(t, s, result.HTML, keys)))
	decoder.Strict, decoder.AutoClose = false, []string{"meta"}
	allowed := strings.Fields(`html head meta title style body header main section details summary article div span h1 h2 h3 p a b strong small code
		ul li table thead tbody tr th td figure figcaption svg g rect circle polyline polygon text`)
	var texts []string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			texts = append(texts, string(token))
		case xml.StartElement:
			if !slices.Contains(allowed, token.Name.Local) {
				t.Errorf("the page has the element %s", token.Name.Local)
			}
			for _, a := range token.Attr {
				if name := a.Name.Local; strings.HasPrefix(name, "on") || name == "src" || name == "href" && !strings.HasPrefix(a.Value, scenario.DefaultBaseURL) {
					t.Errorf("the page has %s=%q", name, a.Value)
				}
			}
		}
	}
	for _, name := range append(hostileNames, "<u>k</u>", `\x1b[2J\xff`) {
		if !slices.Contains(texts, name) {
			t.Errorf("%s is nowhere as text", name)
		}
	}
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	t.Parallel()
	s, keys := hostile(t)
	text := write(t, s, result.Markdown, keys)
	for _, want := range []string{"`<script>alert(1)</script>`", "`a\\|b\\\\|c`", "``` ``x`y ```", "`@team`", "東京 `<b>1</b>`"} {
		if !strings.Contains(text, "| "+want+" |") {
			t.Errorf("no cell is %s", want)
		}
	}
	spans := regexp.MustCompile("``` \\S+ ```|`[^`\n]+`")
	ours := regexp.MustCompile(`\[[\w ,'–=]+\]\[ringscope-\d\]|(?m)^\[ringscope-\d\]: ` + regexp.QuoteMeta(scenario.DefaultBaseURL) + `\S*$|^\*\*[^*]+\*\*|^#+ `)
	if left := regexp.MustCompile("[][<>*~`&$@\\\\]|www|:smile:").FindAllString(ours.ReplaceAllString(spans.ReplaceAllString(text, ""), ""), -1); left != nil {
		t.Errorf("outside code spans: %q", left)
	}
}

func TestHTMLNeedsNothingElseAndItsLinkReproducesIt(t *testing.T) {
	t.Parallel()
	s := parse(t, "system=nginx&n=6&weight=4&max-load=1.5")
	page := write(t, s, result.HTML, result.KeyFile{})
	if outside := regexp.MustCompile(`url\((?:[^d]|d[^a])|@import|<link|<script|src=`).FindString(page); outside != "" {
		t.Errorf("the page loads something: %s", outside)
	}
	link := html.UnescapeString(regexp.MustCompile(`class="link" href="([^"]+)"`).FindStringSubmatch(page)[1])
	again, err := scenario.ParseLink(link)
	if err != nil || write(t, again, result.HTML, result.KeyFile{}) != page {
		t.Errorf("%s gives another report, or %v", link, err)
	}
}

func TestEverySystemAndSizeCanBeReported(t *testing.T) {
	t.Parallel()
	large := "n=3000&k=2"
	if testing.Short() {
		large = "n=300&k=2"
	}
	for _, keys := range []string{
		"n=1", "n=2&k=1&bits=4", large, "system=modulo&n=5&change=join", "system=twemproxy&n=4&key-hash=crc32&to-key-hash=md5",
		"system=ketama&n=3&heavy-weight=9999", "system=envoy&n=4&to-n=3", "n=1&change=join",
	} {
		for _, format := range []result.ReportFormat{result.HTML, result.Markdown} {
			text := write(t, parse(t, keys), format, result.KeyFile{Name: "keys", Content: "a\n"})
			if _, body, isPage := strings.Cut(text, "</style>"); isPage {
				text = body
			}
			if bad := regexp.MustCompile(`NaN|Inf\b|%!|ZgotmplZ|(width|height)="-`).FindString(text); bad != "" {
				t.Errorf("%s as %s has %s", keys, format, bad)
			}
		}
	}
}

func TestMarkdownTablesReadRight(t *testing.T) {
	t.Parallel()
	text := write(t, parse(t, "system=nginx&n=60&weight=20"), result.Markdown, result.KeyFile{})
	for _, want := range []string{
		`\| 1 \| \S+ \| 1\.\d{3}× \|  \| █+ \|`, `\| 60 \| \S+ \| 0\.\d{3}× \| █+ \|  \|`,
		`9 of 60 servers, evenly spaced .* Each block is \S+% of a fair share`, `\| Server \| Weight \|`,
		`(?s)Fix: \[Divide the weights by 20\]\[ringscope-1\].*\n\[ringscope-1\]: \S+view=migrate\S+\n\[ringscope-2\]: \S+view=review`,
		`Load afterwards \| Share of moved keys \|\n.*\n\| \S+ \| \S+× \| █+ \S+% \|`, `\*\*The worst losses\*\*\n\n\| Lost`,
	} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("nothing matches %s", want)
		}
	}
	if _, tables, _ := strings.Cut(text, "## Servers"); regexp.MustCompile(`\.\d\d× \|`).MatchString(tables) {
		t.Errorf("the loads differ in their decimals: %.2000s", tables)
	}
}

func TestLongNamesLoseTheEndingThatTheyShare(t *testing.T) {
	t.Parallel()
	const ending = ".prod.eu-west-1.compute.internal.example:11211"
	s := parse(t, "change=join") // the newcomer's name is short, and shares nothing
	var servers []fleet.Server
	for _, name := range []string{"cache-frontend-0101", "cache-frontend-0201", "cache-frontend-0301"} {
		servers = append(servers, fleet.Server{Name: name + ending, Weight: 1})
	}
	s.Ring.Fleet, s.Ring.N, s.Ring.Weights = scenario.FleetOf(servers), len(servers), scenario.Own
	for _, format := range []result.ReportFormat{result.HTML, result.Markdown} {
		_, rest, explained := strings.Cut(write(t, s, format, result.KeyFile{}), "… stands for “"+ending+"”")
		if !explained || strings.Contains(rest, ending) || !strings.Contains(rest, "cache-frontend-0201…") || !strings.Contains(rest, "10.0.0.0:443") {
			t.Errorf("%s: explained is %v, or the names are not short: %.3000s", format, explained, rest)
		}
	}
}
