package ring

import (
	"crypto/md5"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A KeyHash describes a function that turns keys into slots.
type KeyHash struct {
	Name string
	Bits int // of the ring that it is used on
	// ReachedBits is less than Bits if keys reach only the first 2^ReachedBits slots.
	// Whole then names the like function that reaches them all.
	ReachedBits int
	Whole       string
}

// Partial reports whether keys reach only a part of the ring.
func (h KeyHash) Partial() bool { return h.ReachedBits < h.Bits }

// KeyHashNamed describes the key hash with a name, if there is one.
func KeyHashNamed(name string) (KeyHash, bool) {
	if h := findKeyHash(name); h != nil {
		return h.KeyHash, true
	}
	return KeyHash{}, false
}

type keyHash struct {
	KeyHash
	sum func(key string) uint64
}

// The key hashes, under twemproxy's names where it has them.
const (
	hashXX    = "xxhash64"
	hashCRC32 = "crc32a"
	hashCRC15 = "crc32"
	hashMD5   = "md5"
	hashFNV   = "fnv1a_64"
)

var keyHashes = []keyHash{
	{KeyHash{hashXX, 64, 64, ""}, xxhash.Sum64String},
	{KeyHash{hashCRC32, 32, 32, ""}, sumCRC32},
	{KeyHash{hashCRC15, 32, 15, hashCRC32}, func(key string) uint64 { return sumCRC32(key) >> 16 & 0x7FFF }},
	{KeyHash{hashMD5, 32, 32, ""}, sumMD5},
	{KeyHash{hashFNV, 32, 32, ""}, sumTwemproxyFNV},
}

func findKeyHash(name string) *keyHash {
	if i := slices.IndexFunc(keyHashes, func(h keyHash) bool { return h.Name == name }); i >= 0 {
		return &keyHashes[i]
	}
	return nil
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
