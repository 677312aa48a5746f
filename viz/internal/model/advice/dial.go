package advice

import (
	"math"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
)

// A Knob is the setting through which a system's number of points can change.
type Knob string

// The knobs.
const (
	NoKnob       Knob = ""
	KnobK        Knob = "k"
	KnobWeight   Knob = "weight"        // k is fixed, so all weights are scaled together
	KnobRingSize Knob = "min-ring-size" // in steps of one point on the lightest server
)

// A Dial is a Knob on one fleet. Its positions are the whole numbers from 1 to Most.
type Dial struct {
	Knob Knob
	Most int
	// Step is the mean points a server that each position adds.
	Step float64
	// Lightest is the least fair share of any server.
	Lightest float64
	Equal    bool // the weights
	// Units are the lightest and the heaviest weight at position 1 of KnobWeight.
	Units [2]int
}

// DialOf returns the dial of a ring, given its fleet.
func DialOf(spec scenario.Ring, f Fleet) Dial {
	lightest, heaviest := f.Servers[0].Weight, f.Servers[0].Weight
	for _, s := range f.Servers {
		lightest, heaviest = min(lightest, s.Weight), max(heaviest, s.Weight)
	}
	mean := f.MeanWeight()
	d := Dial{Lightest: float64(lightest) / f.Weight, Equal: lightest == heaviest}
	switch {
	case spec.Accepts("k"):
		d.Knob, d.Most, d.Step = KnobK, scenario.MaxK, mean
	case spec.PointsPerWeight() > 0:
		factor, largest := spec.WeightFactor()
		d.Knob, d.Step = KnobWeight, float64(spec.PointsPerWeight())*mean/float64(factor)
		d.Units = [2]int{lightest / factor, heaviest / factor}
		d.Most = min(max(scenario.MaxWeight/(largest/factor), 1), scenario.MaxK)
	case spec.Accepts("min-ring-size") && d.Lightest*fleet.EnvoyMaxRingSize >= 1:
		d.Knob, d.Most, d.Step = KnobRingSize, int(d.Lightest*fleet.EnvoyMaxRingSize), mean/float64(lightest)
	}
	return d
}

// Position returns the position that comes nearest to a mean number of points a server.
func (d Dial) Position(each float64) int {
	return int(min(max(math.Round(each/d.Step), 1), float64(d.Most)))
}

// Turned returns spec with the dial at a position.
func (d Dial) Turned(spec scenario.Ring, position int) scenario.Ring {
	switch d.Knob {
	case KnobK:
		spec.K = position
	case KnobWeight:
		spec = spec.WithWeightFactor(position)
	case KnobRingSize:
		spec.MinRingSize, spec.MaxRingSize = d.ringSize(position), 0
	}
	return spec
}

// ringSize returns the largest minimum for which Envoy, rounding up, gives the lightest server so many points.
func (d Dial) ringSize(points int) int {
	size := math.Round(float64(points) / d.Lightest)
	for d.Lightest*size > float64(points) {
		size--
	}
	return int(size)
}

// Name returns what the dial is called.
func (d Dial) Name() string {
	if d.Knob == KnobRingSize {
		return "ring size"
	}
	return string(d.Knob)
}

// Describe names a position: k = 11, weight = 7 to 28.
func (d Dial) Describe(position int) string {
	switch {
	case d.Knob == KnobRingSize:
		position = d.ringSize(position)
	case d.Knob == KnobWeight && !d.Equal:
		return d.Name() + " = " + format.Count(position*d.Units[0]) + " to " + format.Count(position*d.Units[1])
	case d.Knob == KnobWeight:
		position *= d.Units[0]
	}
	return d.Name() + " = " + format.Count(position)
}

// ideal returns the ideal ring with the servers, width and tie rule of spec.
func ideal(spec scenario.Ring) scenario.Ring {
	bits, ties := spec.HashBits(), spec.TieRule()
	spec = spec.WithSystem(ring.Ideal)
	spec.Bits, spec.Ties = bits, ties
	return spec
}

// Family returns what spec has in common with the rings that differ only in
// their number of points, as far as that takes no look at its servers.
func Family(spec scenario.Ring) scenario.Ring {
	spec.K, spec.Moves, spec.MinRingSize, spec.MaxRingSize = scenario.DefaultRing().K, "", 0, 0
	return spec
}
