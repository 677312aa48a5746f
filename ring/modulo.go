package ring

import "errors"

var errNoPoints = errors.New("hash mod N has no points and no regions")

var modulo = system{
	SystemInfo: SystemInfo{
		System:    Modulo,
		Title:     "Hash mod N (xxHash64)",
		Bits:      64,
		Ties:      TiesFair,
		PointRule: "hash mod N places no points",
		TieRule:   "nobody, as there are no points",
	},
	keyHash: hashXX,
	arrange: func(c Config) (arrangement, error) {
		return arrangement{counts: make([]int64, len(c.Servers))}, nil
	},
}

// moduloOwner deals the hashes out to the servers that are up, whatever their weights.
func (r *Ring) moduloOwner(hash uint64) int { return r.up[hash%uint64(len(r.up))] }

// moduloWalk goes on down the list.
func (r *Ring) moduloWalk(hash uint64, n int) []Step {
	steps := make([]Step, n)
	for i := range steps {
		steps[i] = Step{Server: r.moduloOwner(hash%uint64(len(r.up)) + uint64(i)), Point: hash, Passed: i}
	}
	return steps
}

// tallyModulo counts by arithmetic what a sweep would.
func (r *Ring) tallyModulo(t *tally) {
	n := uint64(len(r.up))
	for start := uint64(0); ; {
		end := t.binEnd
		for i, server := range r.up {
			// The server's first slot from start, then every nth.
			if skip := (uint64(i) + n - (t.first+start)%n) % n; skip <= end-start {
				t.inBin[server+1] = (end-start-skip)/n + 1
			}
		}
		t.closeBin()
		if end == t.span {
			return
		}
		start = end + 1
	}
}

// moduloMoved is the exact fraction of keys that move between two such
// systems. By the Chinese remainder theorem, remainders i and j occur together
// once in lcm(m, n) hashes if they agree modulo gcd(m, n), and otherwise never.
func moduloMoved(from, to *Ring) float64 {
	gcd := len(from.up)
	for rest := len(to.up); rest != 0; {
		gcd, rest = rest, gcd%rest
	}
	remainders := make(map[string]int, len(to.up))
	for j, server := range to.up {
		remainders[to.config.Servers[server].Name] = j
	}
	var kept float64
	for i, server := range from.up {
		if j, ok := remainders[from.config.Servers[server].Name]; ok && (i-j)%gcd == 0 {
			kept++
		}
	}
	return 1 - kept/(float64(len(from.up)/gcd)*float64(len(to.up)))
}
