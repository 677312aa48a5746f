package result

import "slices"

// MaxNamedFlowServers is the most servers on one side of GroupedFlows.
const MaxNamedFlowServers = 8

// namedBesideGroup is how many servers are named where the others form a group.
const namedBesideGroup = 4

// negligibleShare is more than rounding leaves of a sum of shares, as a fraction of that sum.
const negligibleShare = 1e-9

// A Ranking is the servers that have a share of something.
type Ranking struct {
	Count int
	// Top holds the first few, largest first.
	Top []FlowEnd
}

// A FlowEnd is where keys come from or go to: one server, or a group.
type FlowEnd struct {
	// Server is -1 for a group of Count servers. A group of none is the keys that no server owns.
	Server, Count int
	Share         float64
}

func rank(servers int, share func(server int) float64) (r Ranking) {
	for _, server := range sortedBy(servers, func(i int) float64 { return -share(i) }) {
		if share(int(server)) == 0 {
			break
		}
		if r.Count++; r.Count <= MaxNamedFlowServers {
			r.Top = append(r.Top, FlowEnd{int(server), 1, share(int(server))})
		}
	}
	return r
}

// grouped returns so many ends at most, whose shares add up to total.
func (r Ranking) grouped(most int, total float64) []FlowEnd {
	named := len(r.Top)
	if r.Count > min(most, named) {
		named = min(most-1, named, namedBesideGroup)
	}
	ends, rest := slices.Clone(r.Top[:named]), total
	for _, end := range ends {
		rest -= end.Share
	}
	if r.Count > named || rest > negligibleShare*total {
		ends = append(ends, FlowEnd{-1, r.Count - named, max(rest, 0)})
	}
	return ends
}

// whole returns a single end with all of total.
func (r Ranking) whole(total float64) []FlowEnd {
	if ends := r.grouped(1, total); len(ends) == 1 {
		return ends
	}
	return []FlowEnd{{-1, r.Count, total}}
}

// GroupedFlows is all the keys that move, with the smaller servers taken together.
type GroupedFlows struct {
	From, To []FlowEnd
	// Shares[i][j] is the share of all keys that goes from From[i] to To[j].
	Shares [][]float64
}

// GroupedFlows returns the flows between so many ends on each side at most. They are as exact as the Diff.
func (m *Moves) GroupedFlows(most int) GroupedFlows {
	d := m.Comparison.Diff
	if m.Losing.Count == 0 && m.Gaining.Count == 0 {
		return GroupedFlows{}
	}
	g := GroupedFlows{From: m.Losing.grouped(most, d.Moved), To: m.Gaining.grouped(most, d.Moved)}
	listed := 0.0
	for _, f := range d.Flows {
		listed += f.Share
	}
	// A Diff lists only the largest flows. If it left some out, or some keys have no
	// owner, only each server's totals are known, and so one side is a single group.
	if listed < d.Moved*(1-negligibleShare) {
		if g.From[0].Server >= 0 && g.From[0].Share > g.To[0].Share {
			g.To = m.Gaining.whole(d.Moved)
		} else {
			g.From = m.Losing.whole(d.Moved)
		}
	}
	g.Shares = make([][]float64, len(g.From))
	for i := range g.Shares {
		g.Shares[i] = make([]float64, len(g.To))
	}
	if len(g.From) == 1 || len(g.To) == 1 {
		for i, from := range g.From {
			for j, to := range g.To {
				g.Shares[i][j] = from.Share * to.Share / d.Moved
			}
		}
		return g
	}
	for _, f := range d.Flows {
		g.Shares[endOf(g.From, f.From)][endOf(g.To, f.To)] += f.Share
	}
	return g
}

// endOf returns the end that a server belongs to. The group is the last.
func endOf(ends []FlowEnd, server int) int {
	if i := slices.IndexFunc(ends, func(e FlowEnd) bool { return e.Server == server }); i >= 0 {
		return i
	}
	return len(ends) - 1
}
