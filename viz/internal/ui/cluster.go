package ui

import (
	"unicode/utf8"

	"ringscope/viz/internal/draw/shape"
)

// clusterEdge moves a position that lies inside a grapheme cluster, such as a flag
// or an accented letter, forward to the cluster's end or back to its start.
func (e *editor) clusterEdge(at int, forward bool) int {
	start := e.lineStart(at)
	for cluster := range shape.Clusters(string(e.text[start:e.lineEnd(at)])) {
		end := start + utf8.RuneCountInString(cluster)
		if at == start || at < end && !forward {
			return start
		}
		if at <= end {
			return end
		}
		start = end
	}
	return at
}
