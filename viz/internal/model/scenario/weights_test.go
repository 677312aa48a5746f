package scenario

import "testing"

func TestAnEmptyTierHasNoSayInTheWeightsFactor(t *testing.T) {
	for heavy, want := range map[int]int{0: 10, 50: 5, 100: 15} {
		r := DefaultRing()
		r.Weights, r.HeavyPercent, r.Weight, r.HeavyWeight = Tiers, heavy, 10, 15
		if got, _ := r.WeightFactor(); got != want {
			t.Errorf("with %d%% heavy the factor is %d, want %d", heavy, got, want)
		}
	}
}
