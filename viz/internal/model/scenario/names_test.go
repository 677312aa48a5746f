package scenario

import (
	"strings"
	"testing"

	"ringscope/viz/internal/model/fleet"
)

func TestShortNamesKeepWhatTellsServersApart(t *testing.T) {
	for names, want := range map[string]string{
		"eu-cache-10.example.net:80 eu-cache-11.example.net:80": "eu-cache-10.example.net:80 eu-cache-10… …10…",
		"a-x a-y":                               "a-x …x",
		"c-1.r1.example.net c-2.r2.example.net": "c-1.r1.example.net c-1.r1… c-1… …1…",
		"c.r1.example.net c.r2.example.net":     "c.r1.example.net c.r1… …r1…",
		"alpha beta":                            "alpha",
		"a.b a.b.b":                             "a.b a…",
		"東京-1:80 東京-2:80":                       "東京-1:80 東京-1… …1…",
		"lone.example.net":                      "lone.example.net",
	} {
		var servers []fleet.Server
		for name := range strings.FieldsSeq(names) {
			servers = append(servers, fleet.Server{Name: name, Weight: 1})
		}
		if got := strings.Join((Ring{Fleet: FleetOf(servers)}).Roster().ShortNames(0), " "); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}
