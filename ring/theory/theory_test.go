package theory_test

import (
	"fmt"
	"math"
	"testing"

	"ringscope/ring/theory"
)

func Example() {
	fmt.Printf("CV %.2f%%\n", 100*theory.CV(100, 160))
	fmt.Printf("busiest server %.1f×\n", theory.EqualBusiest(0.5, 100, 160, 32, theory.Fair))
	// Output:
	// CV 7.87%
	// busiest server 1.2×
}

func TestKnownValues(t *testing.T) {
	fleet := make([]theory.Server, 16)
	for i := range fleet {
		fleet[i] = theory.Server{Points: 256, Fair: 1.0 / 16}
	}
	const step = 1e-6
	slope := func(x, h, total float64) float64 {
		return (theory.ShareCDF(x+step, h, total) - theory.ShareCDF(x-step, h, total)) / (2 * step)
	}
	cut := []theory.Change{{Before: 100, After: 10, Shared: 10}, {Before: 100, After: 10, Shared: 10}}
	join := []theory.Change{{Before: 5, After: 5, Shared: 5}, {After: 5}}
	for name, c := range map[string]struct{ got, want, tolerance float64 }{
		"CV of one point":        {theory.CV(100, 1), 0.990, 5e-4},
		"CV on a wide hash":      {theory.EqualCV(100, 160, 64, theory.FixedOrder), theory.CV(100, 160), 1e-9},
		"CV, fixed order":        {theory.EqualCV(256, 4000, 20, theory.FixedOrder), 0.2802, 5e-5},
		"CV, fair":               {theory.EqualCV(256, 4000, 20, theory.Fair), 0.0170, 5e-5},
		"CV when one takes all":  {theory.EqualCV(6, 160, 4, theory.FixedOrder), 2.236, 5e-4},
		"both forms of CV":       {theory.FleetCV(theory.Loads(fleet, 12, theory.FixedOrder)), theory.EqualCV(16, 256, 12, theory.FixedOrder), 1e-12},
		"best points":            {theory.BestPoints(2048, 32), 29_800, 50},
		"collisions of a pair":   {theory.Collisions(2, 4), 1.0 / 16, 1e-12},
		"collisions at 64 bits":  {theory.Collisions(1000, 64) * 0x1p64, 499_500, 1e-3},
		"share SD":               {theory.ShareSD(1, 100), 0.0099, 5e-6},
		"CDF of one point":       {theory.ShareCDF(0.02, 1, 100), 1 - math.Pow(0.98, 99), 1e-10},
		"CDF in a huge ring":     {theory.ShareCDF(1e-12, 1, 1e12), 1 - 1/math.E, 1e-4},
		"density, few points":    {theory.ShareDensity(0.11, 5, 50), slope(0.11, 5, 50), 1e-4},
		"density, many points":   {theory.ShareDensity(0.011, 160, 16000), slope(0.011, 160, 16000), 0.3},
		"busiest of one":         {theory.EqualBusiest(0.95, 1, 160, 32, theory.FixedOrder), 1, 1e-6},
		"busiest of one point":   {theory.EqualBusiest(0.9, 100, 1, 64, theory.Fair), 100 * (1 - math.Pow(1-math.Pow(0.9, 0.01), 1.0/99)), 1e-4},
		"regions of one slot":    {theory.RegionFraction(0, 1, 256, 8), 1 - 1/math.E, 1e-12},
		"regions above the mean": {theory.RegionFraction(1<<22, math.Inf(1), 1024, 32), 1 / math.E, 1e-12},
		"moved by a cut":         {theory.Moved(cut), theory.MovedByResize(2, 100, 10), 1e-12},
		"moved by a join":        {theory.Moved(join), theory.MovedByJoin(1), 1e-12},
	} {
		if !(math.Abs(c.got-c.want) <= c.tolerance) {
			t.Errorf("%s: got %.10g, want %.10g", name, c.got, c.want)
		}
	}
}
