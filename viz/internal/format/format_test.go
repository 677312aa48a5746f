package format

import (
	"math"
	"testing"
)

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0), "0"}, {Count(999), "999"}, {Count(-1000), "−1,000"}, {Count(uint64(math.MaxUint64)), "18,446,744,073,709,551,615"},
		{Plural(1, "server"), "1 server"}, {Plural(2048, "server"), "2,048 servers"},
		{Percent(0.0787), "7.87%"}, {Percent(0.00315), "0.315%"}, {Percent(0.09996), "10.0%"}, {Percent(1), "100%"}, {Percent(0), "0%"},
		{Percent(3.15e-5), "0.0032%"}, {Percent(9.56e-11), "9.6e-9%"}, {Percent(math.NaN()), "–%"},
		{Times(1.374), "1.37×"}, {Times(1.004), "1.004×"}, {Times(1), "1.00×"}, {Times(2048), "2,048×"},
		{Expected(1e-7), "under 0.01"}, {Expected(12.46), "12"}, {Expected(4805976.2), "4,805,976"},
		{Rough(29_812.4), "29,800"}, {Rough(7.4), "7"}, {Rough(5.88e11), "588G"}, {Exact(0.1 + 0.2), "0.3"}, {Exact(-1e-12), "0"},
		{Short(1e4), "10k"}, {Short(204.8e6), "205M"}, {Short(999_600), "1M"},
		{Bytes(int64(224)), "224 B"}, {Bytes(1.6384e9), "1.64 GB"},
		{Hash(0x4E, 8), "0x4E"}, {Hash(5, 13), "0x0005"}, {PowerOfTwo(32), "2³²"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
