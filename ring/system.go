package ring

import (
	"slices"

	"ringscope/ring/internal/place"
)

// A System is a way of placing points and hashing keys.
type System string

// The systems. All but Ideal and Modulo reproduce a real program key for key.
const (
	Ideal        System = "ideal"
	Nginx        System = "nginx"
	PingoraV1    System = "pingora-v1"
	PingoraV2    System = "pingora-v2"
	Ketama       System = "ketama"
	Libmemcached System = "libmemcached"
	Twemproxy    System = "twemproxy"
	Envoy        System = "envoy"
	Modulo       System = "modulo"
)

// SystemInfo describes a System.
type SystemInfo struct {
	System System
	Title  string
	// Settings names what a Config may set, among k, bits, seed, ties,
	// direction, moves, key-hash, hash-tag, min-ring-size and max-ring-size.
	Settings []string
	// K is the default or fixed number of points per unit of weight, and 0
	// where counts come another way.
	K    int
	Bits int  // default or fixed
	Ties Ties // default or fixed; TiesFirst stands for any fixed order
	// PointRule says in a few words how many points a server gets, and
	// TieRule who wins a tie.
	PointRule, TieRule string
	// Stable is true where a server's points do not depend on the other
	// servers, so that keys never move between servers that stay as they are.
	Stable bool
}

// A system is a row of the table of systems.
type system struct {
	SystemInfo
	keyHash    string // default or fixed
	pointBytes int    // in the real program
	chained    bool   // a server's own points never collide
	tries      int    // if not 0, a down server keeps its points and a key tries this many
	// arrange decides the points, given a Config with its defaults filled in.
	arrange func(Config) (arrangement, error)
}

// An arrangement is what a system makes of a fleet.
type arrangement struct {
	generator place.Generator
	counts    []int64
	// tieOrder compares two servers, winner first. If it is nil, or finds
	// them equal, a fixed order is the order of the list.
	tieOrder func(a, b int) int
}

var systems = []*system{&ideal, &nginx, &pingoraV1, &pingoraV2, &ketama, &libmemcached, &twemproxy, &envoy, &modulo}

// Systems describes every System.
func Systems() []SystemInfo {
	infos := make([]SystemInfo, len(systems))
	for i, s := range systems {
		infos[i], _ = s.System.Info()
	}
	return infos
}

// Info describes s, if it is a known System.
func (s System) Info() (SystemInfo, bool) {
	row := s.row()
	if row == nil {
		return SystemInfo{}, false
	}
	info := row.SystemInfo
	info.Settings = slices.Clone(info.Settings)
	return info, true
}

func (s System) row() *system {
	for _, row := range systems {
		if row.System == s {
			return row
		}
	}
	return nil
}

func (s *system) accepts(setting string) bool { return slices.Contains(s.Settings, setting) }
