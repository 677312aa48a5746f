package ring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

var twemproxy = system{
	SystemInfo: SystemInfo{
		System:    Twemproxy,
		Title:     "twemproxy (MD5 points)",
		Settings:  []string{"key-hash", "hash-tag"},
		Bits:      32,
		Ties:      TiesFirst,
		PointRule: "twemproxy shares out about 160 points a server by weight",
		TieRule:   "the shortest name, then the lowest",
	},
	keyHash:    hashFNV,
	pointBytes: 8,
	arrange:    arrangeTwemproxy,
}

func arrangeTwemproxy(c Config) (arrangement, error) {
	if modelled := []string{hashFNV, hashMD5, hashCRC15, hashCRC32}; !slices.Contains(modelled, c.KeyHash) {
		return arrangement{}, fmt.Errorf("key-hash %q is not modelled: choose from %s", c.KeyHash, strings.Join(modelled, ", "))
	}
	if c.HashTag != "" && len(c.HashTag) != 2 {
		return arrangement{}, fmt.Errorf("hash-tag is %q: it must be two ASCII characters, such as {}", c.HashTag)
	}
	labels := memcachedLabels(c.Servers)
	shortestName := func(a, b int) int {
		return cmp.Or(len(labels[a])-len(labels[b]), strings.Compare(labels[a], labels[b]))
	}
	return arrangement{generator: labels, counts: countsByDigests(c.Servers, memcachedDigests), tieOrder: shortestName}, nil
}
