package ring

// Jump is the jump consistent hash of Lamping and Veach, over the servers that are up in list order.
const Jump System = "jump"

var jump = system{
	SystemInfo: SystemInfo{
		System:    Jump,
		Title:     "Jump hash (xxHash64)",
		Name:      "jump hash",
		KeyHash:   hashXX,
		Bits:      64,
		Ties:      TiesFair,
		PointRule: "jump hash places no points",
		TieRule:   "nobody, as there are no points",
		ChurnRule: "jump hash numbers the servers, so only the last one can leave without renumbering the others",
		Formula:   "jump(hash, N)",
		OwnerRule: "a key jumps forward through the server numbers, and stays on the last one below N",
		ShareNote: "The shares of jump hash are not counted. They come from its closed form: 1/N each, whatever the weights.",
	},
	method: byFunction{pick: jumpHash, together: jumpsTogether},
}

// jumpHash follows a key as servers are added one by one. A random number
// generator, seeded with the hash, gives the next server that it moves to.
func jumpHash(hash uint64, n int) int {
	for server := 0; ; {
		hash = hash*2862933555777941757 + 1
		next := float64(server+1) * (1 << 31 / float64(hash>>33+1))
		if next >= float64(n) {
			return server
		}
		server = int(next)
	}
}

// jumpsTogether uses that a key either keeps its number as the fleet grows, or takes any of the new ones.
func jumpsTogether(i, m, j, n int) int {
	switch {
	case i == j:
		return min(m, n)
	case max(i, j) >= min(m, n):
		return 1
	}
	return 0
}
