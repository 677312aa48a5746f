package read

import (
	"slices"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
)

const (
	envoyPanicPercent     = 50  // the default healthy_panic_threshold, which the engine assumes
	envoyOverprovisioning = 140 // the default overprovisioning_factor
	envoyMaxPriority      = 128
)

// An envoyHealth is a host's state. Where several apply, the highest counts.
type envoyHealth int

const (
	hostHealthy envoyHealth = iota
	hostDegraded
	hostUnhealthy
	hostExcluded // draining, or not checked yet: it counts toward neither panic nor its priority's health
)

// An envoyHostState is a host of any priority and health.
type envoyHostState struct {
	name, zone             string
	line, weight, priority int
	health                 envoyHealth
	hasWeight, hasHealth   bool // whether the text of the /clusters page gave them
}

// A priorityLevel counts the hosts of one priority.
type priorityLevel struct {
	line                  int // of its first host
	hosts, excluded, up   int
	upWeight, totalWeight int64
}

func (l priorityLevel) isUnder(percent int) bool {
	return 100*l.up < percent*max(l.hosts-l.excluded, 1)
}

// noteOnce adds a note unless an earlier line has the same one.
func (c *envoyCluster) noteOnce(line int, text string) {
	if !slices.ContainsFunc(c.pool.Notes, func(note string) bool { return strings.HasSuffix(note, text) }) {
		c.note(line, "%s", text)
	}
}

// addHosts puts the hosts of priority 0 in the pool, and refuses a cluster whose traffic that one ring does not describe.
func (c *envoyCluster) addHosts() error {
	var levels []priorityLevel
	firstExcluded := -1
	for i, host := range c.hosts {
		for len(levels) <= host.priority {
			levels = append(levels, priorityLevel{})
		}
		c.count(&levels[host.priority], host)
		switch {
		case host.priority > 0:
		case host.health == hostDegraded:
			return errorAt(host.line, "%.60q is DEGRADED, and degraded hosts are not modelled", host.name)
		case host.health != hostExcluded:
			server := fleet.Server{Name: host.name, Weight: host.weight, Zone: host.zone, Down: host.health == hostUnhealthy}
			if err := c.add(host.line, server); err != nil {
				return err
			}
		case firstExcluded < 0:
			firstExcluded = i
		}
	}
	if len(levels) == 0 {
		return errorAt(c.line, "the cluster has no hosts")
	}
	if err := c.checkSpill(levels); err != nil {
		return err
	}
	if firstExcluded >= 0 {
		first := c.hosts[firstExcluded]
		if len(c.pool.Servers) == 0 {
			return errorAt(first.line, "every host is draining or not yet checked, so Envoy is in panic mode or has no ring")
		}
		c.note(first.line, "hosts that are draining or not yet checked are left out, and do not count toward panic: %d of %d, starting with %.60q", levels[0].excluded, levels[0].hosts, first.name)
	}
	return c.checkPanic(levels)
}

func (c *envoyCluster) count(level *priorityLevel, host envoyHostState) {
	if level.hosts++; level.hosts == 1 {
		level.line = host.line
	}
	if host.health == hostExcluded {
		level.excluded++
		return
	}
	weight := int64(1)
	if c.healthByWeight {
		weight = int64(host.weight)
	}
	level.totalWeight += weight
	if host.health != hostUnhealthy {
		level.up++
		level.upWeight += weight
	}
}

// capacity returns the percentage of all traffic that some priorities can take.
func (c *envoyCluster) capacity(levels ...priorityLevel) int {
	sum := 0
	for _, level := range levels {
		if level.totalWeight > 0 {
			sum += int(min(100, float64(c.overprovisioning)*float64(level.upWeight)/float64(level.totalWeight)))
		}
	}
	return min(100, sum)
}

// spill returns the percentage of traffic that Envoy sends to priorities other than 0.
func (c *envoyCluster) spill(levels []priorityLevel) (percent int) {
	total := c.capacity(levels...)
	// If every priority is in panic, they share the traffic by their numbers of hosts.
	if total < 100 && !slices.ContainsFunc(levels, func(l priorityLevel) bool { return !l.isUnder(c.panicPercent) }) {
		if levels[0].hosts == 0 {
			return 100
		}
		for _, level := range levels[1:] {
			percent += 100 * level.hosts / len(c.hosts)
		}
		return percent
	}
	switch own := c.capacity(levels[0]); {
	case total == 0:
		return 0
	case own == 0:
		return 100
	default:
		// What rounding leaves over goes to priority 0.
		for _, level := range levels[1:] {
			percent += 100 * c.capacity(level) / total
		}
		return min(percent, 100-100*own/total)
	}
}

func (c *envoyCluster) checkSpill(levels []priorityLevel) error {
	spill := c.spill(levels)
	for i, level := range levels[1:] {
		if level.hosts > 0 && spill > 0 {
			return errorAt(level.line, "%d%% of traffic spills to lower priorities, since priority 0 has %d of %d hosts healthy; traffic over several priorities is not modelled",
				spill, levels[0].up, levels[0].hosts-levels[0].excluded)
		} else if level.hosts > 0 {
			c.note(level.line, "priority %d takes no traffic now and is left out; it may take some when hosts fail, which drills do not show", i+1)
		}
	}
	return nil
}

// checkPanic compares the cluster's panic mode with the engine's, which starts under 50% healthy or is off.
func (c *envoyCluster) checkPanic(levels []priorityLevel) error {
	top := levels[0]
	panics := c.capacity(levels...) < 100 && top.isUnder(c.panicPercent)
	differs := panics != top.isUnder(envoyPanicPercent)
	switch {
	case c.panicPercent == 0:
		c.pool.Settings[ring.SettingNoPanic] = "true"
	case c.panicPercent == envoyPanicPercent:
		if differs {
			c.note(c.line, "with an overprovisioning_factor of %d, Envoy is not in panic mode yet, although under half of the hosts are healthy", c.overprovisioning)
		}
	case differs:
		return errorAt(c.panicLine, "with %d of %d hosts healthy, a healthy_panic_threshold of %d%% decides whether Envoy is in panic mode; only 0%% and %d%% are modelled",
			top.up, top.hosts-top.excluded, c.panicPercent, envoyPanicPercent)
	default:
		c.note(c.panicLine, "healthy_panic_threshold is %d%%, but warnings and drills assume %d%%", c.panicPercent, envoyPanicPercent)
	}
	return nil
}
