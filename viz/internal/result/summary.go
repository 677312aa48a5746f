package result

import (
	"encoding/csv"
	"strconv"
	"strings"
)

// A Summary is a Measurement as `stats --json` and window.ringscope.stats() give
// it. Its keys are a promise.
type Summary struct {
	Generated    int64           `json:"generated"`
	Distinct     int64           `json:"distinct"`
	Collisions   int64           `json:"collisions"`
	CV           float64         `json:"cv"`
	CVTheory     float64         `json:"cv_theory"`
	MaxLoad      float64         `json:"max_load"`
	MinLoad      float64         `json:"min_load"`
	UnownedShare float64         `json:"unowned_share"`
	Servers      []ServerSummary `json:"servers"`
}

// A ServerSummary is one server of a Summary.
type ServerSummary struct {
	Name   string  `json:"name"`
	Weight int     `json:"weight"`
	Points int64   `json:"points"`
	Share  float64 `json:"share"`
	Load   float64 `json:"load"`
}

// Summary returns the figures of a Measurement that has Stats.
func (m *Measurement) Summary() Summary {
	s := m.Stats
	summary := Summary{
		Generated: s.Generated, Distinct: s.Distinct, Collisions: s.Collisions,
		CV: s.CV, CVTheory: m.Prediction.CV, MaxLoad: s.MaxLoad, MinLoad: s.MinLoad, UnownedShare: s.UnownedShare,
	}
	for i, server := range m.Ring.Roster().All() {
		found := s.Servers[i]
		summary.Servers = append(summary.Servers, ServerSummary{server.Name, server.Weight, found.Points, found.Share, found.Load})
	}
	return summary
}

// CSV returns the server table of a Measurement that has Stats.
func (m *Measurement) CSV() string {
	var out strings.Builder
	out.WriteString("\ufeff") // without it, Excel reads names in its own code page
	w := csv.NewWriter(&out)
	rows := [][]string{{"name", "weight", "down", "points", "lost", "share", "load"}}
	for i, server := range m.Ring.Roster().All() {
		s := m.Stats.Servers[i]
		rows = append(rows, []string{
			inertCell(server.Name), strconv.Itoa(server.Weight), strconv.FormatBool(server.Down),
			strconv.FormatInt(s.Points, 10), strconv.FormatInt(s.Lost, 10),
			strconv.FormatFloat(s.Share, 'g', -1, 64), strconv.FormatFloat(s.Load, 'g', -1, 64),
		})
	}
	_ = w.WriteAll(rows) // a Builder does not fail
	return out.String()
}

// inertCell keeps a spreadsheet from running a name as a formula.
func inertCell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
