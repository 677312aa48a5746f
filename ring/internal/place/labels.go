package place

import (
	"crypto/md5"
	"encoding/binary"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// MD5 generates the points of the ketama family from each server's label: the
// digest of "label-i" gives four little-endian points.
type MD5 []string

// Fill implements Generator.
func (g MD5) Fill(b *Block, server, start, n int, w Window) []uint64 {
	prefix := append(append(make([]byte, 0, 128), g[server]...), '-')
	for i := 0; i < n; i += 4 {
		digest := md5.Sum(strconv.AppendInt(prefix, int64(start+i)/4, 10))
		for j := range 4 {
			b.offsets[i+j] = uint64(binary.LittleEndian.Uint32(digest[4*j:]))
		}
	}
	return b.Keep(b.offsets[:n], w)
}

// Sequence implements Generator.
func (g MD5) Sequence(server int) Sequence { return Sequence{kind: "md5", label: g[server]} }

// Costly implements Generator.
func (MD5) Costly() bool { return true }

// XXHash generates Envoy's points from each server's label: point i is the
// xxHash64 of "label_i".
type XXHash []string

// Fill implements Generator.
func (g XXHash) Fill(b *Block, server, start, n int, w Window) []uint64 {
	prefix := append(append(make([]byte, 0, 128), g[server]...), '_')
	for i := range n {
		b.offsets[i] = xxhash.Sum64(strconv.AppendInt(prefix, int64(start+i), 10))
	}
	return b.Keep(b.offsets[:n], w)
}

// Sequence implements Generator.
func (g XXHash) Sequence(server int) Sequence { return Sequence{kind: "xxhash", label: g[server]} }

// Costly implements Generator.
func (XXHash) Costly() bool { return true }
