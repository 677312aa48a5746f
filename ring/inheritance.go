package ring

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// An Outage says what happens when one group of servers goes down.
type Outage struct {
	Share float64 // what the group owns now
	// Unowned is the part of Share that nobody inherits, because no server is
	// left or because nginx falls back to round robin.
	Unowned float64
	// Heirs lists who inherits, largest share first, and HeirCount how many
	// do. With many groups the list is cut, to 2^20 entries over all groups.
	Heirs     []Heir
	HeirCount int
	// Busiest is the server with the highest load afterwards, or −1 if none
	// is left. MaxLoad is that load, measured against the weight that is left.
	Busiest int
	MaxLoad float64
}

// An Heir is a server and the share of the ring that it gains.
type Heir struct {
	Server int
	Share  float64
}

const maxHeirs = 1 << 20

// Inheritance works out exactly, for each group of servers, who takes over if
// that group alone goes down. groups[server] is a number from 0 to one less than
// the number of servers, such as a zone's or the server's own, and indexes the
// result. One sweep serves for as many groups as the memory budget can tally.
//
// It is an error unless the system is [SystemInfo.Stable]. For the others, mark
// the group down and Compare.
func (r *Ring) Inheritance(ctx context.Context, groups []int, o Options) ([]Outage, error) {
	n := len(r.config.Servers)
	if !r.system.Stable {
		return nil, fmt.Errorf("under %s an outage also moves other servers' keys: compare two rings instead", r.system.System)
	}
	if len(groups) != n || slices.Min(groups) < 0 || slices.Max(groups) >= n {
		return nil, fmt.Errorf("groups must give each of the %d servers a number from 0 to %d", n, n-1)
	}
	meter, err := o.begin(ctx)
	if err != nil {
		return nil, err
	}
	job, err := r.newJob(meter, o)
	if err != nil {
		return nil, err
	}
	job.Losers, job.Groups = 1, groups
	tallyMemory := job.Memory / 3
	job.Memory -= tallyMemory

	estates := r.newEstates(groups)
	rounds := planRounds(estates, n, tallyMemory)
	meter.Expect(float64(len(rounds)) * (job.SortWork(1) + job.ReadWork(1)))
	outages := make([]Outage, 0, len(estates))
	for _, round := range rounds {
		for i := range round {
			round[i].open(n)
		}
		p := probate{job: job, estates: estates, shares: make([]float64, n)}
		if err := p.run(); err != nil {
			return nil, err
		}
		executor := r.newExecutor(groups, p.shares, maxHeirs/len(estates))
		for i := range round {
			work := len(round[i].gifts) + len(round[i].byHeir)
			outages = append(outages, executor.outage(len(outages), &round[i]))
			round[i] = estate{}
			if err := meter.Add(16 * work); err != nil {
				return nil, err
			}
		}
	}
	meter.Finish()
	return outages, nil
}

// An estate collects what one group leaves to whom: as a list of gifts if it
// has few points, and otherwise as a total for every server. While it is not
// open, it collects nothing.
type estate struct {
	points         int64
	weight         float64
	share, unowned float64
	gifts          []Heir
	byHeir         []float64
}

func (r *Ring) newEstates(groups []int) []estate {
	estates := make([]estate, slices.Max(groups)+1)
	for _, server := range r.up {
		e := &estates[groups[server]]
		e.points += r.source.Counts[server]
		e.weight += float64(r.config.Servers[server].Weight)
	}
	return estates
}

func (e *estate) bytes(servers int) int { return int(min(16*(e.points+2), 8*int64(servers))) }

func (e *estate) open(servers int) {
	if e.bytes(servers) < 8*servers {
		e.gifts = make([]Heir, 0, e.points+2)
	} else {
		e.byHeir = make([]float64, servers)
	}
}

func (e *estate) leave(heir int, share float64) {
	if e.gifts == nil && e.byHeir == nil {
		return
	}
	e.share += share
	switch last := len(e.gifts) - 1; {
	case heir < 0:
		e.unowned += share
	case e.byHeir != nil:
		e.byHeir[heir] += share
	case last >= 0 && e.gifts[last].Server == heir:
		e.gifts[last].Share += share
	default:
		e.gifts = append(e.gifts, Heir{heir, share})
	}
}

// planRounds divides the estates into runs that fit in memory together.
func planRounds(estates []estate, servers, memory int) (rounds [][]estate) {
	start, used := 0, 0
	for i := range estates {
		size := estates[i].bytes(servers)
		if used += size; used > memory && i > start {
			rounds = append(rounds, estates[start:i])
			start, used = i, size
		}
	}
	return append(rounds, estates[start:])
}

// An executor turns estates into outages.
type executor struct {
	ring     *Ring
	groups   []int
	shares   []float64 // by server, before any outage
	byLoad   []int     // the servers that are up, busiest first
	maxHeirs int
	gains    []float64 // scratch, by server
	heirs    []Heir    // scratch
}

func (r *Ring) newExecutor(groups []int, shares []float64, maxHeirs int) *executor {
	x := &executor{ring: r, groups: groups, shares: shares, byLoad: slices.Clone(r.up), maxHeirs: maxHeirs, gains: make([]float64, len(shares))}
	slices.SortFunc(x.byLoad, func(a, b int) int { return cmp.Or(cmp.Compare(x.perWeight(b, 0), x.perWeight(a, 0)), a-b) })
	return x
}

func (x *executor) perWeight(server int, gain float64) float64 {
	return (x.shares[server] + gain) / float64(x.ring.config.Servers[server].Weight)
}

func (x *executor) outage(group int, e *estate) Outage {
	heirs := x.totalByHeir(e)
	slices.SortFunc(heirs, func(a, b Heir) int { return cmp.Or(cmp.Compare(b.Share, a.Share), a.Server-b.Server) })
	out := Outage{Share: e.share, Unowned: e.unowned, HeirCount: len(heirs), Busiest: -1}
	out.Heirs = append(out.Heirs, heirs[:min(len(heirs), x.maxHeirs)]...)

	consider := func(server int, gain float64) {
		if load := x.perWeight(server, gain) * (x.ring.upWeight - e.weight); out.Busiest < 0 || load > out.MaxLoad {
			out.Busiest, out.MaxLoad = server, load
		}
	}
	if i := slices.IndexFunc(x.byLoad, func(server int) bool { return x.groups[server] != group }); i >= 0 {
		consider(x.byLoad[i], 0)
	}
	for _, h := range heirs {
		consider(h.Server, h.Share)
	}
	return out
}

func (x *executor) totalByHeir(e *estate) []Heir {
	x.heirs = x.heirs[:0]
	for server, share := range e.byHeir {
		if share > 0 {
			x.heirs = append(x.heirs, Heir{server, share})
		}
	}
	for _, gift := range e.gifts {
		x.gains[gift.Server] += gift.Share
	}
	for _, gift := range e.gifts {
		if share := x.gains[gift.Server]; share > 0 {
			x.heirs = append(x.heirs, Heir{gift.Server, share})
			x.gains[gift.Server] = 0
		}
	}
	return x.heirs
}
