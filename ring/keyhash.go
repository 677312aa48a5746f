package ring

import (
	"crypto/md5"
	"encoding/binary"
	"hash/crc32"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A keyHash turns keys into slots.
type keyHash struct {
	sum     func(key string) uint64
	bits    int
	partial bool // it reaches only part of the ring
}

// The key hashes, under twemproxy's names where it has them.
const (
	hashXX    = "xxhash64"
	hashCRC32 = "crc32a"
	hashCRC15 = "crc32"
	hashMD5   = "md5"
	hashFNV   = "fnv1a_64"
)

var keyHashes = map[string]*keyHash{
	hashXX:    {sum: xxhash.Sum64String, bits: 64},
	hashCRC32: {sum: sumCRC32, bits: 32},
	hashCRC15: {sum: func(key string) uint64 { return sumCRC32(key) >> 16 & 0x7FFF }, bits: 32, partial: true},
	hashMD5:   {sum: sumMD5, bits: 32},
	hashFNV:   {sum: sumTwemproxyFNV, bits: 32},
}

func sumCRC32(key string) uint64 { return uint64(crc32.ChecksumIEEE([]byte(key))) }

func sumMD5(key string) uint64 {
	digest := md5.Sum([]byte(key))
	return uint64(binary.LittleEndian.Uint32(digest[:]))
}

// sumTwemproxyFNV is 64-bit FNV-1a as twemproxy computes it: in 32 bits, on
// signed bytes.
func sumTwemproxyFNV(key string) uint64 {
	hash := uint32(0x84222325)
	for i := range len(key) {
		hash = (hash ^ uint32(int8(key[i]))) * 0x1B3
	}
	return uint64(hash)
}

// taggedPart returns what lies between the two characters of a hash tag, or
// the whole key if nothing does.
func taggedPart(key, tag string) string {
	if tag == "" {
		return key
	}
	_, rest, _ := strings.Cut(key, tag[:1])
	if part, _, closed := strings.Cut(rest, tag[1:]); closed && part != "" {
		return part
	}
	return key
}

// hashesLike reports whether every key has the same place on both rings.
func (r *Ring) hashesLike(other *Ring) bool {
	return r.keyHash == other.keyHash && r.config.HashTag == other.config.HashTag
}
