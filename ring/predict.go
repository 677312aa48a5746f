package ring

import (
	"math"

	"ringscope/ring/theory"
)

// A Prediction is what theory expects of a ring whose points fall at random.
type Prediction struct {
	Generated  int64   // points, exactly
	CV         float64 // with weights, collisions and the tie rule
	Collisions float64
	MaxLoad    float64 // median load of the busiest server
	PointBytes int     // what the real system stores a point in
	// Load and LoadSD are the mean and standard deviation of each server's
	// load, and 0 for one that is down.
	Load, LoadSD []float64
}

// Predict applies the closed forms of package theory. It places no points.
func (r *Ring) Predict() Prediction {
	p := Prediction{
		Generated:  r.source.Total,
		Collisions: r.expectedCollisions(),
		PointBytes: r.system.pointBytes,
		Load:       make([]float64, len(r.config.Servers)),
		LoadSD:     make([]float64, len(r.config.Servers)),
	}
	if r.system.accepts("bits") {
		p.PointBytes = int(LayoutPlain.Bytes(1, len(r.config.Servers), r.Bits()))
	}
	order, rule := r.up, theory.Fair
	if r.tieOrder != nil {
		order, rule = make([]int, 0, len(r.up)), theory.FixedOrder
		for _, server := range r.tieOrder {
			if !r.source.Down[server] {
				order = append(order, server)
			}
		}
	}
	loads := r.expectedLoads(order, rule)
	for i, server := range order {
		p.Load[server], p.LoadSD[server] = loads[i].Mean, loads[i].SD
	}
	p.CV, p.MaxLoad = theory.FleetCV(loads), theory.Busiest(0.5, loads)
	return p
}

func (r *Ring) expectedLoads(order []int, rule theory.TieRule) []theory.Load {
	if r.isModulo() {
		loads := make([]theory.Load, len(order))
		for i, server := range order {
			fair := r.fairShare(server)
			loads[i] = theory.Load{Mean: 1 / (float64(len(order)) * fair), Fair: fair}
		}
		return loads
	}
	owned := 1.0
	if r.source.Tries > 0 {
		owned -= math.Pow(1-r.upPoints()/float64(r.source.Total), float64(r.source.Tries))
	}
	servers := make([]theory.Server, len(order))
	for i, server := range order {
		servers[i] = theory.Server{Points: float64(r.source.Counts[server]), Fair: r.fairShare(server) / owned}
	}
	return theory.Loads(servers, r.Bits(), rule)
}

func (r *Ring) upPoints() (points float64) {
	for _, server := range r.up {
		points += float64(r.source.Counts[server])
	}
	return points
}

func (r *Ring) expectedCollisions() float64 {
	total, slots := float64(r.source.Total), math.Ldexp(1, r.Bits())
	collisions := theory.Collisions(total, r.Bits())
	if !r.system.chained {
		return collisions
	}
	// A chain does not collide with itself until it has visited every slot.
	others := 1.0
	for _, n := range r.source.Counts {
		others -= float64(n) / total * (float64(n) / total)
	}
	return max(collisions*others, total-slots, 0)
}

// PredictMoved is the fraction of keys that theory expects to change server
// between two rings, whose servers are matched by name. It places no points.
func PredictMoved(from, to *Ring) float64 {
	if from.isModulo() && to.isModulo() {
		return moduloMoved(from, to)
	}
	related := !from.isModulo() && !to.isModulo() && from.hashesLike(to) && from.source.Backward == to.source.Backward
	servers, _ := matchServers(from, to)
	changes := make([]theory.Change, len(servers))
	var shared float64
	for i, s := range servers {
		c := theory.Change{Before: from.livePoints(s.From), After: to.livePoints(s.To)}
		if related && c.Before > 0 && c.After > 0 && from.source.Generator.Sequence(s.From) == to.source.Generator.Sequence(s.To) {
			c.Shared = min(c.Before, c.After)
			shared += c.Shared
		}
		changes[i] = c
	}
	moved := theory.Moved(changes)

	// Keys whose point is lost to a collision in one ring only are dealt anew.
	var redealt float64
	switch {
	case shared == 0:
	case from.Bits() != to.Bits():
		redealt = theory.MovedByWidth(shared, from.Bits(), to.Bits())
	case (from.tieOrder == nil) != (to.tieOrder == nil):
		redealt = theory.MovedByTies(shared, from.Bits())
	}
	for i := range changes {
		changes[i].Shared = 0
	}
	return moved + redealt*(theory.Moved(changes)-moved)
}

// livePoints is how many points take keys for a server, which may be absent.
// Hash mod N divides keys as one point each would on average.
func (r *Ring) livePoints(server int) float64 {
	switch {
	case server < 0 || r.source.Down[server]:
		return 0
	case r.isModulo():
		return 1
	}
	return float64(r.source.Counts[server])
}
