package advice

import "sort"

// A search looks through the whole numbers from 1 for a low figure. The figure
// falls, and may then rise and level off.
type search struct {
	figure func(n int) float64
	step   func() error

	known map[int]float64
	err   error
}

func (s *search) at(n int) float64 {
	value, ok := s.known[n]
	if ok || s.err != nil {
		return value
	}
	if s.known == nil {
		s.known = map[int]float64{}
	}
	s.known[n], s.err = s.figure(n), s.step()
	return s.known[n]
}

// lowest returns the number up to most with the lowest figure, to within a
// thousandth, or sooner one whose figure is at most enough.
func (s *search) lowest(most int, enough float64) int {
	best := 1
	for n := 1; n < most && s.at(best) > enough && s.at(n) < 2*s.at(best); {
		if n = min(2*n, most); s.at(n) < s.at(best) {
			best = n
		}
	}
	for stride := best / 2; stride > best/1000 && s.at(best) > enough; stride /= 2 {
		for _, by := range []int{stride, -stride} {
			for n := best + by; n >= 1 && n <= most && s.at(n) < s.at(best); n += by {
				best = n
			}
		}
	}
	return best
}

// smallest returns the first number whose figure is at most limit, or else the lowest and false.
func (s *search) smallest(most int, limit float64) (int, bool) {
	best := s.lowest(most, limit)
	if s.at(best) > limit {
		return best, false
	}
	return 1 + sort.Search(best-1, func(i int) bool { return s.at(i+1) <= limit }), true
}
