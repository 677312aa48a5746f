package place

import "hash/crc32"

// lanes is how many steps of a chain are computed independently of each other.
const lanes = 8

// A Chain generates the points of nginx and Pingora: each is the CRC-32 of the
// server's host, a zero byte, its port and the previous point.
//
// A CRC is affine over GF(2), so next = step(previous) ^ first, where step is
// linear and the same for all servers. Leaping several points at once has the
// same form, and spares the processor waiting for each point in turn.
type Chain struct{ firsts []uint32 }

// A linearMap is a linear function on 32 bits, tabulated a byte at a time.
type linearMap [4][256]uint32

func (m *linearMap) apply(x uint32) uint32 {
	return m[0][byte(x)] ^ m[1][byte(x>>8)] ^ m[2][byte(x>>16)] ^ m[3][x>>24]
}

var step, leap = crcShift(4), crcShift(4 * lanes)

// crcShift tabulates what n zero bytes do to a CRC register.
func crcShift(n int) (m linearMap) {
	for i := range m {
		for b := range m[i] {
			x := uint32(b) << (8 * i)
			for range n {
				x = crc32.IEEETable[byte(x)] ^ x>>8
			}
			m[i][b] = x
		}
	}
	return m
}

// Add appends a server.
func (g *Chain) Add(host, port string) {
	g.firsts = append(g.firsts, crc32.ChecksumIEEE([]byte(host+"\x00"+port+"\x00\x00\x00\x00")))
}

// Fill implements Generator.
func (g *Chain) Fill(b *Block, server, start, n int) {
	first := g.firsts[server]
	var head [lanes]uint32
	var point uint32
	for i := range head {
		point = step.apply(point) ^ first
		head[i] = point
	}
	offset := point // where a leap takes 0
	for i, p := range head {
		if start > 0 {
			p = leap.apply(uint32(b[BlockLen-lanes+i])) ^ offset
		}
		b[i] = uint64(p)
	}
	extendChain(b, min(n, BlockLen), offset, &leap)
}

//go:noinline
func extendChain(b *Block, n int, offset uint32, m *linearMap) {
	for i := lanes; i < min(n, BlockLen); i++ {
		b[i] = uint64(m.apply(uint32(b[i-lanes])) ^ offset)
	}
}

// Sequence implements Generator.
func (g *Chain) Sequence(server int) Sequence {
	return Sequence{kind: "chain", start: uint64(g.firsts[server])}
}

// Costly implements Generator.
func (*Chain) Costly() bool { return false }
