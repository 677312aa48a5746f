package result

import (
	"testing"
	"time"

	"ringscope/ring"
	"ringscope/viz/internal/model/scenario"
)

// BenchmarkTenTimesTheSize compares the job behind every edit on 2,048 × 160 and on rings ten times as large.
func BenchmarkTenTimesTheSize(b *testing.B) {
	var usual, servers, points time.Duration
	for seed := 0; b.Loop(); seed++ {
		timed := func(n, k int) time.Duration {
			spec, start := scenario.DefaultRing(), time.Now()
			spec = spec.Resized(n).WithPointScale(k).WithNumber(ring.SettingSeed, seed)
			if _, err := Run(b.Context(), Measure{spec}, nil, nil); err != nil {
				b.Fatal(err)
			}
			return time.Since(start)
		}
		usual, servers, points = usual+timed(2048, 160), servers+timed(20480, 160), points+timed(2048, 1600)
	}
	b.ReportMetric(servers.Seconds()/usual.Seconds(), "×for-10×servers")
	b.ReportMetric(points.Seconds()/usual.Seconds(), "×for-10×points")
}
