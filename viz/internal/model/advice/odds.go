package advice

import (
	"math"

	"ringscope/ring/theory"
)

// Percentiles are the probabilities that Odds.Percentiles answers for.
var Percentiles = [3]float64{0.05, 0.5, 0.95}

// Odds is the distribution that theory gives a figure over random rings.
type Odds struct {
	// Density is the probability density at each of Values, which rise.
	// Both are empty if the figure is certain.
	Values, Density []float64
	Percentiles     [3]float64
}

// oddsOf samples a distribution, from about its 0.03rd to its 99.97th percentile.
func oddsOf(quantile func(q float64) float64, step func() error) (Odds, error) {
	const reach, stride = 3.4, 0.1 // in standard deviations of a normal
	var o Odds
	for i, q := range Percentiles {
		o.Percentiles[i] = quantile(q)
	}
	var lastQ, last float64
	rising := true
	for z := -reach; z < reach+stride/2; z += stride {
		if err := step(); err != nil {
			return o, err
		}
		q := math.Erfc(-z/math.Sqrt2) / 2
		value := quantile(q)
		if gap := value - last; lastQ > 0 {
			// A tiny gap is rounding, or a floor that the quantile is held at. The gap after it is cut short.
			wasRising := rising
			if rising = gap > 4e-6*value; rising && wasRising {
				o.Values, o.Density = append(o.Values, last+gap/2), append(o.Density, (q-lastQ)/gap)
			}
		}
		lastQ, last = q, value
	}
	return o, nil
}

// BusiestOdds returns the distribution of the highest load.
func BusiestOdds(loads []theory.Load, step func() error) (Odds, error) {
	return oddsOf(func(q float64) float64 { return theory.Busiest(q, loads) }, step)
}

// ShareOdds returns the distribution of one server's share: the Beta with the mean
// and variance of its load, which is Beta(h, H − h) until points collide.
func ShareOdds(load theory.Load, step func() error) (Odds, error) {
	mean, sd := load.Mean*load.Fair, load.SD*load.Fair
	if sd < 1e-9*load.Fair {
		return Odds{Percentiles: [3]float64{mean, mean, mean}}, nil
	}
	total := max(mean*(1-mean)/(sd*sd)-1, 1e-3)
	return oddsOf(func(q float64) float64 {
		low, high := 0.0, 1.0
		for range 60 {
			if middle := (low + high) / 2; theory.ShareCDF(middle, mean*total, total) < q {
				low = middle
			} else {
				high = middle
			}
		}
		return high
	}, step)
}
