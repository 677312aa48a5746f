package place

import "hash/crc32"

// A Chain generates the points of nginx and Pingora: each is the CRC-32 of the
// server's host, a zero byte, its port and the previous point.
//
// A CRC is affine over GF(2), so next = step(previous) ^ first, where step is
// linear and the same for all servers. And since x^300 + x^155 + x^117 + x^89 + 1
// is a multiple of the CRC-32 polynomial, any five points spaced like its terms
// XOR to the same value. All but a chain's first points are found that way.
type Chain struct{ firsts []uint32 }

// lags are the distances from a point back to the four that determine it.
var lags = [4]int{300 - 155, 300 - 117, 300 - 89, 300}

// stepTables tabulates step, a byte at a time: what four zero bytes do to a
// CRC register.
var stepTables = func() (tables [4][256]uint32) {
	for i := range tables {
		for b := range tables[i] {
			x := uint32(b) << (8 * i)
			for range 4 {
				x = crc32.IEEETable[byte(x)] ^ x>>8
			}
			tables[i][b] = x
		}
	}
	return tables
}()

// Add appends a server.
func (g *Chain) Add(host, port string) {
	g.firsts = append(g.firsts, crc32.ChecksumIEEE([]byte(host+"\x00"+port+"\x00\x00\x00\x00")))
}

// Fill implements Generator.
func (g *Chain) Fill(b *Block, server, start, n int) {
	at, latest := 0, BlockLen-1
	if start == 0 {
		latest = lags[3]
		at = min(n, latest+1)
		stepChain(b[:at], g.firsts[server])
	}
	constant := b[latest]
	for _, lag := range lags {
		constant ^= b[latest-lag]
	}
	// A lag that reaches before the block finds the previous block's end.
	back := func(lag int) []uint64 { return b[(at+BlockLen-lag)%BlockLen:] }
	for at < n {
		at += xorFour(b[at:n], back(lags[0]), back(lags[1]), back(lags[2]), back(lags[3]), constant)
	}
}

func stepChain(points []uint64, first uint32) {
	t := &stepTables
	var x uint32
	for i := range points {
		x = t[0][byte(x)] ^ t[1][byte(x>>8)] ^ t[2][byte(x>>16)] ^ t[3][x>>24] ^ first
		points[i] = uint64(x)
	}
}

// xorFour fills dst in order until any slice ends, and returns how far it got.
//
//go:noinline
func xorFour(dst, a, b, c, d []uint64, constant uint64) int {
	n := min(len(dst), len(a), len(b), len(c), len(d))
	dst, a, b, c, d = dst[:n], a[:n], b[:n], c[:n], d[:n]
	for i := range dst {
		dst[i] = a[i] ^ b[i] ^ c[i] ^ d[i] ^ constant
	}
	return n
}

// Sequence implements Generator.
func (g *Chain) Sequence(server int) Sequence {
	return Sequence{kind: "chain", start: uint64(g.firsts[server])}
}

// Costly implements Generator.
func (*Chain) Costly() bool { return false }
