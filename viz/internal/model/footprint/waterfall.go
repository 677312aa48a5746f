package footprint

import "ringscope/viz/internal/model/scenario"

// A Ring is the ring for one combination of features, before and after its points are cut.
type Ring struct{ Before, After Variant }

// Exists reports whether any server that is up qualifies.
func (r Ring) Exists() bool { return r.Before.Servers > 0 }

// A Variant is a ring's size and imbalance at one number of points.
type Variant struct {
	Size
	PredictedCV float64
	// MeasuredCV counts only if Measured.
	MeasuredCV float64
	Measured   bool
}

// A Fall is an amount of memory in bytes: at first, once its layout has changed,
// and once its points are cut as well.
type Fall struct{ Before, Repacked, After float64 }

// Packing is the change that the layout makes, as a fraction: −0.25 from 8 bytes to 6.
func (f Fall) Packing() float64 { return change(f.Before, f.Repacked) }

// Thinning is the change that fewer points make to what Packing leaves.
func (f Fall) Thinning() float64 { return change(f.Repacked, f.After) }

// Together is the whole change.
func (f Fall) Together() float64 { return change(f.Before, f.After) }

// Saved is the memory that is given back.
func (f Fall) Saved() float64 { return f.Before - f.After }

func change(from, to float64) float64 {
	if from == 0 {
		return 0
	}
	return (to - from) / from
}

// Fall returns the ring's memory under the chosen layouts.
func (r Ring) Fall(m scenario.Memory) Fall {
	if !r.Exists() {
		return Fall{}
	}
	return Fall{r.Before.Bytes(m.Before), r.Before.Bytes(m.After), r.After.Bytes(m.After)}
}

// A Waterfall follows memory from one point to the whole fleet.
type Waterfall struct {
	// Point and Ring are those of the ring of all the servers.
	Point, Ring, Process, Fleet Fall
	// Rings is how many a process holds.
	Rings int
}

// WaterfallOf adds up a process's rings, of which the first has all the servers.
func WaterfallOf(rings []Ring, m scenario.Memory) Waterfall {
	whole := rings[0]
	w := Waterfall{
		Point: Fall{whole.Before.Point(m.Before).Bytes(), whole.Before.Point(m.After).Bytes(), whole.After.Point(m.After).Bytes()},
		Ring:  whole.Fall(m),
	}
	for _, r := range rings {
		if r.Exists() {
			f := r.Fall(m)
			w.Process = Fall{w.Process.Before + f.Before, w.Process.Repacked + f.Repacked, w.Process.After + f.After}
			w.Rings++
		}
	}
	n := float64(m.Processes)
	w.Fleet = Fall{n * w.Process.Before, n * w.Process.Repacked, n * w.Process.After}
	return w
}
