package cli

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ringscope/viz/internal/compute"
)

func diffOutput(t *testing.T, args ...string) (status int, text string) {
	var out strings.Builder
	status = run(terminal{ctx: t.Context(), out: &out, err: &out}, append([]string{"diff"}, args...))
	return status, out.String()
}

func diffFigures(t *testing.T, args ...string) (summary compute.DiffSummary) {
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
	write := func(content string) string {
		path := filepath.Join(t.TempDir(), "fleet.txt")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	d := diffFigures(t, "--fleet", write("a 1\nb 2\nc 1\n"), "--to-fleet", write("c 1\nb 2\n"))
	if math.Abs(d.Moved-d.From.Servers[0].Share) > 1e-12 || d.MovedBetweenSurvivors != 0 {
		t.Errorf("a owned %v, but %v moved", d.From.Servers[0].Share, d.Moved)
	}
}

func TestDiffRefusesBadInput(t *testing.T) {
	for args, want := range map[string]string{
		"--to-system nginx --to-k 3":  "ring v2: k cannot be set",
		"--to-n 0":                    "ring v2: n must be",
		"--n 1000 --to-k 1000000":     "1,000,000,000 points, and the limit is 500,000,000",
		"--to-fleet no-such-file.txt": "no-such-file.txt",
	} {
		if status, text := diffOutput(t, strings.Fields(args)...); status != statusBadInput || !strings.Contains(text, want) {
			t.Errorf("diff %s: status %d, %q; want %q", args, status, text, want)
		}
	}
}
