package rollout

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// maxRemembered bounds the runs that a model keeps for later plans.
const maxRemembered = 64

// schedule is a data center's share in each second, a byte each. Every data
// center replays the same requests, so equal schedules give equal results.
type schedule string

func scheduleOf(p Plan, site int) schedule {
	shares := make([]byte, p.Seconds())
	for second := range shares {
		shares[second] = byte(p.DialsAt(second).ShareAt(site))
	}
	return schedule(shares)
}

// idleSeconds is how long the data center stays wholly on v1 at first.
func (s schedule) idleSeconds() int { return len(s) - len(strings.TrimLeft(string(s), "\x00")) }

// model is a warmed data center and its request stream, at one scale.
type model struct {
	scale     Scale
	keys      []Key
	requests  []request // by key
	missRatio float64   // the chance that a request misses the warmed caches

	sampler sampler
	stream  [][]request // by second, drawn on demand

	warm     *caches // at second 0
	idle     caches  // a data center that stays on v1, at second idleAt
	idleAt   int
	baseline []tally // what that data center has seen, by second
	busy     caches
	runs     map[schedule][]tally
}

func newModel(t task, r *Router, s Settings, scale Scale) (*model, error) {
	keys, err := r.catalogue(t.part(0, 0.7), scale.Keys)
	if err != nil {
		return nil, err
	}
	p, err := popularity(t.part(0.7, 0.8), s.Skew, scale)
	if err != nil {
		return nil, err
	}
	pools := newPools(r, s.CacheShare*float64(scale.Keys))
	scale.Servers, scale.Caches = pools.servers, len(pools.capacity)-1
	m := &model{
		scale:    scale,
		keys:     keys,
		requests: make([]request, len(keys)),
		warm:     newCaches(keys, pools),
		runs:     map[schedule][]tally{},
	}
	for i, k := range keys {
		m.requests[i] = newRequest(i, k)
	}
	source := rand.NewPCG(s.Seed, 0)
	if err := m.warmUp(t.part(0.8, 1), p, rand.New(source)); err != nil {
		return nil, err
	}
	m.sampler = newSampler(p, m.requests, source)
	m.idle.copyFrom(m.warm)
	return m, nil
}

// warmUp brings the caches to steady state. An LRU depends only on the order of
// each key's latest request, and after endless traffic that request's age is
// exponential with the key's rate. So one request a key, oldest first, does it.
func (m *model) warmUp(t task, p []float64, random *rand.Rand) error {
	// Positive floats sort as their bits do. Grouping by exponent keeps each sort short.
	const mantissaBits = 23
	var groups [1 << (31 - mantissaBits)][]uint64
	for i, r := range m.requests {
		age := math.Float32bits(float32(random.ExpFloat64() / p[i]))
		groups[age>>mantissaBits] = append(groups[age>>mantissaBits], uint64(age)<<32|uint64(r))
	}
	order := make([]request, 0, len(p))
	for _, group := range slices.Backward(groups[:]) {
		if len(group) == 0 {
			continue
		}
		if err := t.report(float64(len(order)) / float64(len(p))); err != nil {
			return err
		}
		slices.Sort(group)
		for _, aged := range slices.Backward(group) {
			order = append(order, request(aged))
		}
	}
	m.warm.serve(order, 0)
	for i, r := range m.requests {
		if !m.warm.holds(r, 0) {
			m.missRatio += p[i]
		}
	}
	return nil
}

func (m *model) requestsAt(second int) []request {
	for len(m.stream) <= second {
		m.stream = append(m.stream, m.sampler.draw(m.scale.Rate))
	}
	return m.stream[second]
}

// idleUntil brings the data center that stays on v1 to the start of a second.
func (m *model) idleUntil(t task, second int) error {
	if m.idleAt > second {
		m.idle.copyFrom(m.warm)
		m.idleAt = 0
	}
	for from := m.idleAt; m.idleAt < second; m.idleAt++ {
		if err := t.report(float64(m.idleAt-from) / float64(second-from)); err != nil {
			return err
		}
		seen := m.idle.serve(m.requestsAt(m.idleAt), 0)
		if m.idleAt == len(m.baseline) {
			m.baseline = append(m.baseline, seen)
		}
	}
	return nil
}

// needBaseline makes sure that the baseline covers so many seconds.
func (m *model) needBaseline(t task, seconds int) error {
	if len(m.baseline) >= seconds {
		return nil
	}
	return m.idleUntil(t, seconds)
}

// run simulates one data center, branching from the idle one at its first change.
func (m *model) run(t task, s schedule) ([]tally, error) {
	if tallies, ok := m.runs[s]; ok {
		return tallies, nil
	}
	first := s.idleSeconds()
	if first == len(s) {
		if err := m.needBaseline(t, first); err != nil {
			return nil, err
		}
		return m.baseline[:first], nil
	}
	if err := m.idleUntil(t.part(0, float64(first)/float64(len(s))), first); err != nil {
		return nil, err
	}
	m.busy.copyFrom(&m.idle)
	tallies := make([]tally, len(s))
	copy(tallies, m.baseline[:first])
	for second := first; second < len(s); second++ {
		if err := t.report(float64(second) / float64(len(s))); err != nil {
			return nil, err
		}
		tallies[second] = m.busy.serve(m.requestsAt(second), int(s[second]))
	}
	if len(m.runs) == maxRemembered {
		clear(m.runs)
	}
	m.runs[s] = tallies
	return tallies, nil
}

// origin turns a data center's misses in a second into a multiple of normal.
// Taking away the misses that the same requests cause on v1 cancels the noise
// that the two have in common.
func (m *model) origin(second int, seen tally) float64 {
	extra := float64(seen.misses - m.baseline[second].misses)
	return max(0, 1+extra/(m.missRatio*float64(m.scale.Rate)))
}
