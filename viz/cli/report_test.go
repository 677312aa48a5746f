package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
		{"--max-moved 35", statusBadInput, "such as 0.1 or 10%"},
		{"--max-load 0.5", statusBadInput, "max-load must be"},
		{"--format pdf", statusBadInput, "html or markdown"},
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
		for _, want := range []string{"Read from zones-and-disks.csv.", "https://rings.invalid/app/#v=1", "2 keys, 7 requests", "lose any one zone", "From zones-and-disks.csv: line 2: weights come from sizes: weight 1 is 1.92 TB"} {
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
		"Read from old.conf, pool cache.", "v2's servers are from new.conf, pool cache.", "Down in v1: 127.0.0.1:3. Down in v2: none.",
		"| System | nginx (CRC-32) | nginx (CRC-32) |", "| Servers up | 2 of 3 | 3 of 3 |", "--base-url makes links",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("the report lacks %q %s", want, problems)
		}
	}
}
