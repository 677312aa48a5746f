package ring

import (
	"cmp"
	"fmt"
	"net/netip"
	"strconv"

	"ringscope/ring/internal/place"
)

const pingoraK = 160

var pingoraV1 = system{
	SystemInfo: SystemInfo{
		System:    PingoraV1,
		Title:     "Pingora v1 (CRC-32)",
		K:         pingoraK,
		Bits:      32,
		Ties:      TiesFair,
		PointRule: "Pingora v1 always places 160 points per unit of weight",
		TieRule:   "whichever an unstable sort leaves first, modelled as a fair draw",
		Stable:    true,
	},
	keyHash:    hashCRC32,
	pointBytes: 8,
	chained:    true,
	arrange:    arrangePingora,
}

var pingoraV2 = system{
	SystemInfo: SystemInfo{
		System:    PingoraV2,
		Title:     "Pingora v2 (CRC-32)",
		Settings:  []string{"k"},
		K:         pingoraK,
		Bits:      32,
		Ties:      TiesFirst,
		PointRule: "k points per unit of weight",
		TieRule:   "the lowest address",
		Stable:    true,
	},
	keyHash:    hashCRC32,
	pointBytes: 6,
	chained:    true,
	arrange:    arrangePingora,
}

func arrangePingora(c Config) (arrangement, error) {
	chain := new(place.Chain)
	addresses := make([]netip.AddrPort, len(c.Servers))
	for i, s := range c.Servers {
		address, err := netip.ParseAddrPort(s.Name)
		if err != nil {
			return arrangement{}, fmt.Errorf("%s takes only servers of the form IP:port, such as 10.0.0.1:443 or [::1]:443, not %q", c.System, s.Name)
		}
		addresses[i] = address
		chain.Add(address.Addr().WithZone("").String(), strconv.Itoa(int(address.Port())))
	}
	counts, err := countsByWeight(c.Servers, cmp.Or(c.K, pingoraK), false)
	lowestAddress := func(a, b int) int { return addresses[a].Compare(addresses[b]) }
	return arrangement{generator: chain, counts: counts, tieOrder: lowestAddress}, err
}
