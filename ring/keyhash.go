package ring

import (
	"crypto/md5"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"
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
	// Stronger names a function that mixes better, if this one may send similar keys to the same place.
	Stronger string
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
	{KeyHash{Name: hashXX, Bits: 64, ReachedBits: 64}, xxhash.Sum64String},
	{KeyHash{Name: hashCRC32, Bits: 32, ReachedBits: 32, Stronger: hashMD5}, sumCRC32},
	{KeyHash{Name: hashCRC15, Bits: 32, ReachedBits: 15, Whole: hashCRC32}, func(key string) uint64 { return sumCRC32(key) >> 16 & 0x7FFF }},
	{KeyHash{Name: hashMD5, Bits: 32, ReachedBits: 32}, sumMD5},
	{KeyHash{Name: hashFNV, Bits: 32, ReachedBits: 32, Stronger: hashMD5}, sumTwemproxyFNV},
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

// SettingHashedKey is the key of the setting for Config.HashedKey.
const SettingHashedKey = "hashed-key"

var hashedKeySetting = Setting{
	Key: SettingHashedKey, Label: "Hashed key", Help: "nginx, Pingora and Envoy: what is hashed for a request. A change of it moves keys.",
	Type: Text, Optional: true, Example: "$uri",
	field: func(c *Config) any { return &c.HashedKey },
}

// HashedKeysDiffer reports whether both rings name their hashed key, and not the same one.
func HashedKeysDiffer(a, b *Ring) bool {
	keyA, keyB := a.config.HashedKey, b.config.HashedKey
	return keyA != keyB && keyA != "" && keyB != ""
}

func hashSameText(a, b *Ring) bool {
	return !HashedKeysDiffer(a, b) && a.config.HashTag == b.config.HashTag
}

// KeyOn returns the key that a made-up request has on ring to, given its key on ring from.
// The two are unrelated if [HashedKeysDiffer], or if the hash tags do: that assumes every key has a tag.
func KeyOn(from, to *Ring, key string) string {
	if hashSameText(from, to) {
		return key
	}
	return strconv.FormatUint(xxhash.Sum64String(key), 36)
}

// hashesLike reports whether every request has the same place on both rings.
func (r *Ring) hashesLike(other *Ring) bool {
	return r.keyHash == other.keyHash && hashSameText(r, other)
}
