package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"ringscope/viz/internal/export"
)

func diffOutput(t *testing.T, args ...string) (status int, text string) {
	o := command(t, "", append([]string{"diff"}, args...)...)
	return o.status, o.out + o.err
}

func diffFigures(t *testing.T, args ...string) (summary export.DiffSummary) {
	t.Helper()
	status, text := diffOutput(t, append(args, "--json")...)
	if err := json.Unmarshal([]byte(text), &summary); status != 0 || err != nil {
		t.Fatalf("diff %v: status %d, %v: %.300s", args, status, err, text)
	}
	return summary
}

func TestDiffOfAJoinIsTheNewcomersShare(t *testing.T) {
	d := diffFigures(t, "--system", "nginx", "--n", "9", "--to-n", "10")
	var flowing float64
	for _, f := range d.Flows {
		flowing += f.Share
	}
	share := d.To.Servers[9].Share
	if d.Moved != share || d.Changes[9].Gained != share || flowing != share || d.MovedBetweenSurvivors != 0 || d.SampledKeys != 0 || len(d.From.Servers) != 9 {
		t.Errorf("the newcomer owns %v, but the diff is %+v", share, d)
	}
}

func TestDiffKeepsItsJSONKeys(t *testing.T) {
	_, text := diffOutput(t, "--n", "2", "--json")
	var keys map[string]any
	if err := json.Unmarshal([]byte(text), &keys); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"moved", "moved_between_survivors", "moved_theory", "sampled_keys", "margin", "changes", "flows", "from", "to"} {
		if keys[key] == nil {
			t.Errorf("%s is missing", key)
		}
	}
	if keys["moved"] != 0.0 || !reflect.DeepEqual(keys["from"], keys["to"]) {
		t.Errorf("without --to- flags, v2 is not v1: %s", text)
	}
}

func TestDiffDropsInheritedFlagsThatV2Fixes(t *testing.T) {
	args := []string{"--n", "4", "--k", "7", "--bits", "20", "--to-system", "nginx"}
	d := diffFigures(t, args...)
	if d.From.Generated != 4*7 || d.To.Generated != 4*160 || d.SampledKeys == 0 || d.Margin <= 0 {
		t.Errorf("%+v", d)
	}
	if _, text := diffOutput(t, args...); !strings.Contains(text, " ± ") || !strings.Contains(text, "keys were sampled") {
		t.Errorf("a sampled figure has no margin:\n%s", text)
	}
}

func TestDiffOfALinkIsWhatTheViewShows(t *testing.T) {
	want := diffFigures(t, "--n", "8", "--to-k", "16")
	for _, link := range []string{"#v=1&view=migrate&n=8", "#v=1&n=8&to-k=16", "#v=1&n=8&change=points"} {
		if got := diffFigures(t, link); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v moved, want %v", link, got.Moved, want.Moved)
		}
	}
}

func TestDiffMatchesFleetsByName(t *testing.T) {
	write := func(content string) string { return fileWith(t, "fleet.txt", content) }
	d := diffFigures(t, "--fleet", write("a 1\nb 2\nc 1\n"), "--to-fleet", write("c 1\nb 2\n"))
	if math.Abs(d.Moved-d.From.Servers[0].Share) > 1e-12 || d.MovedBetweenSurvivors != 0 {
		t.Errorf("a owned %v, but %v moved", d.From.Servers[0].Share, d.Moved)
	}
}

func TestDiffRefusesBadInput(t *testing.T) {
	for args, want := range map[string]string{
		"--to-system nginx --to-k 3":       "ring v2: k cannot be set",
		"--weight 6 --to-divide-weights 4": "ring v2: 4 does not divide every weight: the largest number that does is 6",
		"--multiply-weights 0":             "multiply-weights must be a whole number from 1 to",
		"--divide-weights 0":               "divide-weights must be a whole number",
		"--to-pool b":                      "needs a --fleet",
		"--to-n 0":                         "ring v2: n must be",
		"--n 1000 --to-k 1000000":          "1,000,000,000 points, and the limit is 500,000,000",
		"--to-fleet no-such-file.txt":      "no-such-file.txt",
	} {
		if status, text := diffOutput(t, strings.Fields(args)...); status != statusBadInput || !strings.Contains(text, want) {
			t.Errorf("diff %s: status %d, %q; want %q", args, status, text, want)
		}
	}
}

func TestDividingWeightsIsWhatAReviewRecommends(t *testing.T) {
	const conf = "../../assets/fleets/nginx-200.conf"
	_, report, _ := runReport(t, "", conf, "--format", "markdown")
	fix := regexp.MustCompile(`http\S+view=migrate[^\s)]+`).FindString(report)
	if !strings.Contains(report, "Divide the weights by 20") || fix == "" {
		t.Fatalf("no such fix: %.2000s", report)
	}
	got := diffFigures(t, conf, "--to-divide-weights", "20")
	if got.From.Generated != 20*got.To.Generated || !reflect.DeepEqual(got, diffFigures(t, fix)) {
		t.Errorf("%d points became %d, or the fix's link gives another diff", got.From.Generated, got.To.Generated)
	}

	d := diffFigures(t, "--n", "4", "--weight", "2,000", "--heavy-weight", "6,000", "--k", "1", "--divide-weights", "1,000", "--to-divide-weights", "2")
	if got := [...]int{d.From.Servers[0].Weight, d.From.Servers[3].Weight, d.To.Servers[0].Weight, d.To.Servers[3].Weight}; got != [...]int{6, 2, 3, 1} {
		t.Errorf("the tiers weigh %v", got)
	}
	if d = diffFigures(t, "--n", "4", "--weight", "3", "--to-multiply-weights", "7"); d.To.Servers[0].Weight != 21 {
		t.Errorf("3 × 7 became %d", d.To.Servers[0].Weight)
	}
}

func TestTheFileAndPoolOfV2DefaultToThoseOfV1(t *testing.T) {
	const conf = "upstream a { hash $uri consistent; server 127.0.0.1:1; }\nupstream b { hash $uri consistent; server 127.0.0.1:%d; }"
	old := fileWith(t, "old.conf", fmt.Sprintf(conf, 2))
	for want, flags := range map[string][]string{
		"127.0.0.1:1": {"--to-pool", "a"},
		"127.0.0.1:3": {"--to-fleet", fileWith(t, "new.conf", fmt.Sprintf(conf, 3))},
		"127.0.0.1:4": {"--to-fleet", fileWith(t, "list.txt", "127.0.0.1:4")},
	} {
		if d := diffFigures(t, append(flags, old, "--pool", "b")...); d.From.Servers[0].Name != "127.0.0.1:2" || d.To.Servers[0].Name != want {
			t.Errorf("%v: from %v to %v", flags, d.From.Servers, d.To.Servers)
		}
	}
}

func TestDiffWarnsOfAKeyHashThatMissesMostOfTheRing(t *testing.T) {
	if o := command(t, "", "diff", "--system", "twemproxy", "--n", "3", "--to-key-hash", "crc32"); !strings.Contains(o.err, "warning: twemproxy's crc32") {
		t.Errorf("got %+v", o)
	}
}

func TestDiffSaysWhenFlowsAreLowerBounds(t *testing.T) {
	for k, want := range map[string]bool{"1": false, "120": true} {
		if _, text := diffOutput(t, "--n", "3000", "--k", k, "--to-seed", "1"); strings.Contains(text, "lower bounds") != want {
			t.Errorf("k = %s:\n%s", k, text)
		}
	}
}
