package theory

import "math"

// ShareSD is the standard deviation of the share of a server that has h of the
// ring's total points, collisions aside. The share follows Beta(h, total−h).
func ShareSD(h, total float64) float64 {
	mean := h / total
	return math.Sqrt(mean * (1 - mean) / (total + 1))
}

// ShareDensity is the probability density of that share. It is 0 for a server
// with none or all of the points, whose share is certain.
func ShareDensity(share, h, total float64) float64 {
	if share <= 0 || share >= 1 || h <= 0 || h >= total {
		return 0
	}
	return betaKernel(share, h, total-h) / (share * (1 - share))
}

// ShareCDF is the probability that a server with h of the ring's total points
// owns at most the given share.
func ShareCDF(share, h, total float64) float64 {
	a, b := h, total-h
	switch {
	case share >= 1 || a <= 0 && share >= 0:
		return 1
	case share <= 0 || b <= 0:
		return 0
	case min(a, b) >= 100:
		return nearNormalBetaCDF(share, a, b)
	case share < (a+1)/(total+2):
		return betaKernel(share, a, b) * betaFraction(share, a, b) / a
	}
	return 1 - betaKernel(share, a, b)*betaFraction(1-share, b, a)/b
}

// betaKernel is x^a·(1−x)^b / B(a, b).
func betaKernel(x, a, b float64) float64 {
	return math.Exp(a*math.Log(x) + b*math.Log1p(-x) - logBeta(a, b))
}

func logBeta(a, b float64) float64 {
	a, b = min(a, b), max(a, b)
	logA, _ := math.Lgamma(a)
	if b > 1e6 {
		// Stirling's series, since the two large terms would cancel.
		return logA + a - a*math.Log(b) - (a+b-0.5)*math.Log1p(a/b)
	}
	logB, _ := math.Lgamma(b)
	logSum, _ := math.Lgamma(a + b)
	return logA + logB - logSum
}

// betaFraction evaluates the continued fraction of the incomplete beta
// function by the forward recurrence, rescaled at each step.
func betaFraction(x, a, b float64) float64 {
	prevNum, prevDen, value := 0.0, 1.0, 1.0
	step := func(term float64) {
		den := 1 + term*prevDen
		prevNum, prevDen, value = value/den, 1/den, (value+term*prevNum)/den
	}
	for m := 0.0; m < 500; m++ {
		last := value
		step(-(a + m) * (a + b + m) * x / ((a + 2*m) * (a + 2*m + 1)))
		step((m + 1) * (b - m - 1) * x / ((a + 2*m + 1) * (a + 2*m + 2)))
		if math.Abs(value-last) <= 1e-12*math.Abs(value) {
			break
		}
	}
	return value
}

// nearNormalBetaCDF is Paulson's cube-root approximation. Where a and b are
// both at least 100 it is within 1e-4, and takes constant time.
func nearNormalBetaCDF(x, a, b float64) float64 {
	root := math.Cbrt(b * x / (a * (1 - x)))
	va, vb := 1/(9*a), 1/(9*b)
	z := ((1-vb)*root - (1 - va)) / math.Sqrt(vb*root*root+va)
	return math.Erfc(-z/math.Sqrt2) / 2
}
