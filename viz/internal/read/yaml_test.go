package read

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestYAMLErrorsNameTheirLine(t *testing.T) {
	top := "a:\n" + "  b: 1\n  c:\n    d: 1\n\n\n\n"
	checkSummaries(t, [][]string{
		{top + "   e: 1\n  f: 1\n  g: 1\n  h: 1\n", "refused: line 8:"},
		{top + "  e: 'open\n  f: 1\n", "refused: line 8:"},
		{"a:\n  b:\n\t- 1\n", "refused: line 3:", "tab"},
		{"a: 1\nb:\u00a02\nc: 3\n", "refused: line 2:", "no-break space"},
		{"{\n// note\n\"a\": 1}", "refused: line 2: not valid JSON"},
		{top + "  b: 2\n", "refused: line 8: duplicate"},
		{"{\n\"a\": [1, {}],\n\n\"a\": 2}", "refused: line 4: duplicate"},
		{"{\n\"a\": 1,\n\"b\": [\n1,\n", "refused: line 4:"},
	})
}

func TestYAMLMemoryIsInProportion(t *testing.T) {
	const hosts = 5000
	list := func(format, separator string) string {
		items := make([]string, hosts)
		for i := range items {
			items[i] = fmt.Sprintf(format, i>>8, i&255)
		}
		return strings.Join(items, separator)
	}
	const flowHost = "{endpoint: {address: {socket_address: {address: 10.0.%d.%d, port_value: 80}}}}"
	inJSON := `{"name":"c","lb_policy":"RING_HASH","load_assignment":{"endpoints":[{"lb_endpoints":[` +
		list(`{"endpoint":{"address":{"socket_address":{"address":"10.0.%d.%d","port_value":80}}}}`, ",") + "]}]}}"
	assignment := "{cluster_name: s, endpoints: [{lb_endpoints: [" + list(flowHost, ", ") + "]}]}"
	for _, c := range []struct {
		name, text   string
		bytesPerByte int
		refusal      string
	}{
		{"JSON", inJSON, 30, ""},
		{"JSON that is cut short", inJSON[:len(inJSON)-1], 50, "not valid"},
		{"flow YAML", "- " + assignment, 55, ""},
		{"block YAML", envoyText("", "") + "  - lb_endpoints:\n    - " + list(flowHost, "\n    - "), 55, ""},
		{"the /clusters page", list("c::10.0.%d.%d:80::weight::1", "\n"), 55, ""},
		{"a flat array", "[" + strings.Repeat("1,", 1<<20) + "1]", 5, "short values"},
		{"a flat flow mapping", "{" + strings.Repeat("a,", 1<<20), 5, "short values"},
		{"aliases", "- &a " + assignment + strings.Repeat("\n- {name: c, lb_policy: RING_HASH, load_assignment: *a}", 100), 55, "aliases expanded"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		pools, err := Pools("x.json", c.text)
		runtime.ReadMemStats(&after)
		if c.refusal == "" && (err != nil || len(pools[0].Servers) != hosts) || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s: got %v, want the refusal %q", c.name, err, c.refusal)
		}
		got := int(after.TotalAlloc-before.TotalAlloc) / len(c.text)
		if t.Logf("%s: %d bytes allocated per byte", c.name, got); got > c.bytesPerByte {
			t.Errorf("%s is over its limit of %d", c.name, c.bytesPerByte)
		}
	}
}

func TestEnvoyBoundsClustersThatShareEndpoints(t *testing.T) {
	text := "- cluster_name: s\n  endpoints:\n" + strings.Repeat("  - priority: 1\n", 1000) +
		strings.Repeat("- {name: s, type: EDS, lb_policy: RING_HASH}\n", 300)
	checkSummaries(t, [][]string{{text, "refused", "endpoints in all"}})
}
