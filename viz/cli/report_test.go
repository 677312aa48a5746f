package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ringscope/viz/internal/export"
)

func runReport(t *testing.T, input string, args ...string) (status int, out, problems string) {
	o := command(t, input, append([]string{"report"}, args...)...)
	return o.status, o.out, o.err
}

func TestReportExitStatus(t *testing.T) {
	const envoy, twemproxy = "../../assets/fleets/envoy-resize.yaml", "../../assets/fleets/twemproxy-crc32.yml"
	// The links keep the simulation small.
	const small = "#v=1&sites=1&catalogue=1000&request-rate=100 "
	for _, c := range []struct {
		args    string
		status  int
		problem string
	}{
		{"--n 10", statusOK, ""},
		{"--n 10 --k 2", statusOK, ""}, // a finding is no failed check
		{"--n 10 --max-load 1.5 --max-moved 0", statusOK, ""},
		{"--n 10 --max-load 1.01", statusCheckFailed, "over the limit of 1.01×"},
		{"#v=1&n=10&max-load=1.01", statusCheckFailed, "over the limit of 1.01×"},
		{twemproxy + " --max-load 2", statusCheckFailed, "at 4.00×"},
		{small + "--fleet " + twemproxy + " --to-key-hash md5 --max-load 2", statusOK, ""},
		{small + "--fleet " + envoy + " --to-n 3 --max-moved 0.36", statusOK, ""},
		{small + "--fleet " + envoy + " --to-n 3 --max-moved 35%", statusCheckFailed, "35.7% of keys move"},
		{"--n 10 --fail-on warning", statusOK, ""},
		{"--n 10 --k 2 --fail-on warning", statusCheckFailed, "too few points"},
		{"--n 10 --to-n 11 --fail-on warning", statusOK, ""},
		{"--n 10 --to-n 11 --fail-on warning --sites 1 --origin-capacity 1.05 --plan at-once", statusCheckFailed, "overloads the origin"},
		{"--fail-on never", statusBadInput, "--fail-on"},
		{"--zipf 9", statusBadInput, "zipf must be"},
		{"--system envoy --min-ring-size 0", statusBadInput, "min-ring-size must be"},
		{"--max-moved 35", statusBadInput, "such as 0.1 or 10%"},
		{"--max-load 0.5", statusBadInput, "max-load must be"},
		{"--format pdf", statusBadInput, "html, markdown or json"},
		{"--base-url ring.invalid", statusBadInput, "--base-url"},
		{"--keys missing.txt", statusBadInput, "missing.txt"},
		{"--keys -", statusBadInput, "standard input: the file holds no keys"},
		{"--to-system nginx --to-k 3", statusBadInput, "ring v2"},
		{"--to-k 1000000 --to-n 1000", statusBadInput, "the limit is 500,000,000"},
	} {
		status, out, problems := runReport(t, "", strings.Fields(c.args)...)
		if status != c.status || !strings.Contains(problems, c.problem) || (out == "") != (status == statusBadInput) {
			t.Errorf("%s: status %d, %d bytes and %q; want %d and %q", c.args, status, len(out), problems, c.status, c.problem)
		}
	}
}

func TestReportFiles(t *testing.T) {
	for name, start := range map[string]string{"review.html": "<!doctype html>", "review.MD": "# Ring review"} {
		path := filepath.Join(t.TempDir(), name)
		status, out, said := runReport(t, "/private/a 5\n/private/b 2\n", "../../assets/fleets/zones-and-disks.csv",
			"--keys", "-", "--max-load", "1", "--base-url", "https://rings.invalid/app/", "-o", path)
		content, err := os.ReadFile(path)
		if status != statusCheckFailed || out != "" || err != nil || !strings.HasPrefix(string(content), start) {
			t.Fatalf("%s: status %d, output %.40q, file %.40q, %v", name, status, out, content, err)
		}
		if !strings.Contains(said, "Fails: the busiest") || !strings.Contains(said, "Wrote "+path) || strings.Contains(string(content), "--base-url") {
			t.Errorf("%s: the command said %q, or the report warns of its links", name, said)
		}
		for _, want := range []string{"Read from zones-and-disks.csv", "https://rings.invalid/app/#v=1", "2 keys, 7 requests", "lose any one zone", "From zones-and-disks.csv: line 2: weights come from sizes: weight 1 is 1.92 TB"} {
			if !strings.Contains(string(content), want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
		if _, link, _ := strings.Cut(string(content), "Reproduce it"); strings.Contains(link, "private") {
			t.Errorf("%s: the link holds a key", name)
		}
	}
}

func TestReportNamesItsInput(t *testing.T) {
	const conf = "upstream cache { hash $uri consistent; server 127.0.0.1:1; server 127.0.0.1:2; server 127.0.0.1:3 %s; }"
	_, out, problems := runReport(t, "", "#v=1&sites=1&catalogue=1000&request-rate=100", "--format", "markdown",
		"--fleet", fileWith(t, "old.conf", fmt.Sprintf(conf, "down")), "--to-fleet", fileWith(t, "new.conf", fmt.Sprintf(conf, "")))
	for _, want := range []string{
		"Read from old.conf, pool cache", "v2's servers are from new.conf, pool cache", "Down in v1: 127.0.0.1:3. Down in v2: none.",
		"| System | nginx (CRC-32) | nginx (CRC-32) |", "| Servers up | 2 of 3 | 3 of 3 |", "--base-url makes links",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("the report lacks %q %s", want, problems)
		}
	}
}

func TestReportJSONKeepsItsKeys(t *testing.T) {
	_, out, _ := runReport(t, "/hot 900\n/a 50\n/b 50\n", "--n", "25", "--to-n", "26", "--keys", "-", "--format", "json")
	var got struct {
		Verdict  string
		Findings []struct{ ID, Severity, Title string }
		From, To struct{ Servers []any }
		Moved    float64
		Traffic  map[string]float64
	}
	if err := json.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err)
	}
	if f := got.Findings[0]; got.Verdict != "warning" || f.ID != "hot-key" || f.Severity != "problem" || f.Title == "" {
		t.Errorf("the verdict is %q, with %+v", got.Verdict, got.Findings)
	}
	if _, moved := got.Traffic["moved"]; !moved || got.Traffic["requests"] != 1000 || got.Traffic["max_load"] < 0.9*26 {
		t.Errorf("the traffic is %v", got.Traffic)
	}
	if len(got.From.Servers) != 25 || len(got.To.Servers) != 26 || got.Moved < 0.02 || got.Moved > 0.06 {
		t.Errorf("%d servers become %d, and %v move", len(got.From.Servers), len(got.To.Servers), got.Moved)
	}
}

func TestEveryCommandGivesTheSameLoad(t *testing.T) {
	for _, ring := range []string{"../../assets/fleets/twemproxy-crc32.yml", fileWith(t, "down.conf", "upstream a { hash $uri consistent; server 127.0.0.1:1 weight=30 down; server 127.0.0.1:2; server 127.0.0.1:3; }")} {
		var stats export.Summary
		var diff, report struct{ From export.Summary }
		err := errors.Join(
			json.Unmarshal([]byte(command(t, "", "stats", ring, "--json").out), &stats),
			json.Unmarshal([]byte(command(t, "", "diff", ring, "--json").out), &diff),
			json.Unmarshal([]byte(command(t, "", "report", ring, "--format", "json").out), &report))
		if err != nil || stats.MaxLoad < 1 || diff.From.MaxLoad != stats.MaxLoad || report.From.MaxLoad != stats.MaxLoad {
			t.Errorf("%s: %v, %v and %v: %v", ring, stats.MaxLoad, diff.From.MaxLoad, report.From.MaxLoad, err)
		}
	}
}

func TestOutputNeverReplacesAnInput(t *testing.T) {
	const content = "a:80\nb:80\n"
	input, other := fileWith(t, "servers.txt", content), fileWith(t, "other.txt", content)
	alias := filepath.Join(t.TempDir(), "alias.md")
	if err := os.Link(input, alias); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{input}, {"--fleet", input}, {other, "--to-fleet", input}, {other, "--keys", input}} {
		for _, output := range []string{input, alias} {
			status, _, said := runReport(t, "", append(args, "-o", output)...)
			if kept, _ := os.ReadFile(input); status != statusBadInput || string(kept) != content {
				t.Fatalf("%v -o %s: status %d and %q", args, output, status, said)
			}
		}
	}
}

func TestOutputNeverReplacesAnIncludedFile(t *testing.T) {
	included := fileWith(t, "servers", "server 127.0.0.1:7;\n")
	main := fileWith(t, "nginx.conf", "upstream u { hash $uri consistent; include "+filepath.ToSlash(included)+"; }")
	if status, _, said := runReport(t, "", main, "-o", included); status != statusBadInput || !strings.Contains(said, "one of the inputs") {
		t.Errorf("status %d and %q", status, said)
	}
}

func TestALinkSavedInAFileIsALink(t *testing.T) {
	if o := command(t, "", "stats", fileWith(t, "link.txt", "https://example.com/#v=1&n=7\n")); !strings.Contains(o.out, "7 servers") {
		t.Errorf("got %+v", o)
	}
}

func TestTheStrictGateSeesWhatTheRingDoesNot(t *testing.T) {
	const servers = "server 127.0.0.1:1; server 127.0.0.1:2; server 127.0.0.1:3;"
	const nginx = "map $uri $a { default $uri; }\nupstream u { hash $k consistent; " + servers + " }\nserver { set $k $host$a; proxy_pass http://u/; }"
	const twemproxy = "p:\n  listen: 127.0.0.1:9\n  auto_eject_hosts: true\n  servers:\n    - 127.0.0.1:1:1 a\n    - 127.0.0.1:2:1 b\n    - 127.0.0.1:3:1 c\n"
	envoy := "name: c\nlb_policy: RING_HASH\nload_assignment:\n  endpoints:\n  - lb_endpoints:\n"
	for _, n := range "123" {
		envoy += strings.ReplaceAll("    - {endpoint: {address: {socket_address: {address: 127.0.0.N, port_value: 80}}}, metadata: {filter_metadata: {envoy.lb: {hash_key: hN}}}}\n", "N", string(n))
	}
	for _, c := range []struct{ file, was, is, id, detail string }{
		{nginx, "default $uri", "default $remote_addr", "outside-ring", "definition of $a"},
		{nginx, "$host$a", "$host", "outside-ring", "definition of $k"},
		{nginx, "http://u/", "http://other/", "outside-ring", "from named to not named"},
		{nginx, "hash $k", "hash ${scheme}x", "few-keys", "${scheme}x"},
		{twemproxy, "127.0.0.1:2:1", "127.0.0.2:2:1", "outside-ring", "address of b changes from 127.0.0.1:2 to 127.0.0.2:2"},
		{twemproxy, "true", "false", "lost-failover", "errors"},
		{envoy, "127.0.0.2", "127.0.0.9", "outside-ring", "address of h2"},
		{"name,disk\na,8 TB\nb,8 TB\nc,8 TB\n", "8 TB", "1 TB", "outside-ring", "from 8 TB to 1 TB"},
	} {
		from := fileWith(t, "fleet", c.file)
		gate := func(to string, args ...string) (int, string) {
			status, out, _ := runReport(t, "", append(args, from, "--to-fleet", fileWith(t, "fleet", to), "--format", "json", "--fail-on", "warning")...)
			return status, out
		}
		if status, out := gate("# a comment\n"+c.file, "--accept", "unstable"); status != 0 {
			t.Errorf("an unchanged fleet exits %d: %.600s", status, out)
		}
		status, out := gate(strings.ReplaceAll(c.file, c.was, c.is), "--accept", "unstable")
		if status != 1 || !strings.Contains(out, `"`+c.id+`"`) || !strings.Contains(out, c.detail) {
			t.Errorf("%s to %s exits %d without %s: %.900s", c.was, c.is, status, c.id, out)
		}
	}
}

func TestTwoCheckoutsThatShareTheirServersAreAWarning(t *testing.T) {
	shared := fileWith(t, "servers", "server 127.0.0.1:1; server 127.0.0.1:2; server 127.0.0.1:3;")
	text := "upstream u { hash $uri consistent; include " + filepath.ToSlash(shared) + "; }"
	args := []string{fileWith(t, "nginx.conf", text), "--to-fleet", fileWith(t, "nginx.conf", text), "--fail-on", "warning"}
	if status, _, said := runReport(t, "", args...); status != 1 {
		t.Errorf("status %d and %q", status, said)
	}
	if status, _, said := runReport(t, "", append(args, "--accept", "outside-ring")...); status != 0 {
		t.Errorf("with the finding accepted, status %d and %q", status, said)
	}
}

func TestAnEmptyFileNameIsRefused(t *testing.T) {
	for _, args := range [][]string{{""}, {"--keys", ""}} {
		if status, _, said := runReport(t, "", args...); status != statusBadInput || !strings.Contains(said, "empty") {
			t.Errorf("%q: status %d and %q", args, status, said)
		}
	}
}
