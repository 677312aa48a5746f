package read

import (
	"cmp"
	"slices"
	"strconv"

	"ringscope/ring"
)

// An envoyCluster collects one pool from a cluster's configuration, or from a list of its hosts.
type envoyCluster struct {
	*builder
	line int
	file *envoyFile // nil for the text of the /clusters page
	node node

	discovery        string // the cluster's type, such as STRICT_DNS
	useHostname      bool
	localityWeighted node
	hashPolicy       node // the cluster's own, which overrides its routes'

	hosts            []envoyHostState
	panicPercent     int
	panicLine        int
	overprovisioning int // in percent
	healthByWeight   bool
}

func newEnvoyCluster(name string, line int) *envoyCluster {
	c := &envoyCluster{builder: newBuilder(name), line: line, panicPercent: envoyPanicPercent, overprovisioning: envoyOverprovisioning}
	c.pool.Settings["system"] = "envoy"
	return c
}

func (c *envoyCluster) readCluster() error {
	if err := checkEnvoyFields(c.node, "Cluster"); err != nil {
		return err
	}
	for _, step := range []func() error{c.readPolicy, c.readDiscovery, c.readPanicThreshold, c.readHashedKey} {
		if err := step(); err != nil {
			return err
		}
	}
	c.pool.ReadAs = "an Envoy cluster with RING_HASH"
	if key := c.pool.Settings[ring.SettingHashedKey]; key != "" {
		c.pool.ReadAs += ", hashing " + key
	}
	// A dump holds the running state of any cluster, with its names resolved.
	if found := c.file.assignments[serviceName(c.node)]; found != nil && (found.inDump || c.discovery == "EDS") {
		if err := found.check(); err != nil {
			return err
		}
		c.pool.ReadAs += ", with the endpoints from line " + strconv.Itoa(found.Line)
		return c.readAssignment(found.node)
	}
	return c.readAssignment(c.node.get("load_assignment"))
}

// readAssignmentAlone reads endpoints whose cluster is not in the file.
func (c *envoyCluster) readAssignmentAlone() error {
	if err := c.file.assignments[c.node.get("cluster_name").text()].check(); err != nil {
		return err
	}
	c.assumePolicy("Envoy's endpoints for a cluster")
	return c.readAssignment(c.node)
}

func (c *envoyCluster) assumePolicy(readAs string) {
	c.pool.ReadAs = readAs + ", assuming RING_HASH"
	c.note(c.line, "the file does not state the cluster's policy, so RING_HASH with the default ring sizes is assumed")
}

// readPolicy reads the ring's settings from load_balancing_policy, or from the older fields that it overrides.
func (c *envoyCluster) readPolicy() error {
	if subsets := c.node.get("lb_subset_config"); len(subsets.get("subset_selectors").items()) > 0 {
		return errorAt(subsets.Line, "lb_subset_config builds a ring for each subset, which is not modelled; remove it to see the ring of all endpoints")
	}
	common := c.node.get("common_lb_config")
	if policies := c.node.get("load_balancing_policy", "policies").items(); len(policies) > 0 {
		return c.readTypedPolicy(policies[0], common)
	}
	field := c.node.get("lb_policy")
	policy, err := field.enum("lb_policy", "ROUND_ROBIN", "LEAST_REQUEST", "RING_HASH", "RANDOM", "", "MAGLEV", "CLUSTER_PROVIDED", "LOAD_BALANCING_POLICY_CONFIG")
	switch {
	case err != nil:
		return err
	case !field.present():
		return errorAt(c.line, "the cluster has no lb_policy, so it uses round robin; only RING_HASH is modelled")
	case policy != "RING_HASH":
		return errorAt(field.Line, "lb_policy %s is not modelled; only RING_HASH is", policy)
	}
	c.localityWeighted = common.get("locality_weighted_lb_config")
	return c.readRing(c.node.get("ring_hash_lb_config"), common.get("consistent_hashing_lb_config"), "XX_HASH", "MURMUR_HASH_2")
}

func (c *envoyCluster) readTypedPolicy(policy, common node) error {
	config := policy.get("typed_extension_config", "typed_config")
	if kind := config.typeName(); kind != "RingHash" {
		return errorAt(policy.Line, "policy %.60q is not modelled; only RingHash is", kind)
	}
	if err := checkEnvoyFields(config, "RingHash"); err != nil {
		return err
	}
	for _, name := range []string{"zone_aware_lb_config", "locality_weighted_lb_config", "consistent_hashing_lb_config"} {
		if field := common.get(name); field.present() {
			return errorAt(field.Line, "Envoy refuses %s in common_lb_config together with load_balancing_policy", name)
		}
	}
	c.localityWeighted = config.get("locality_weighted_lb_config")
	// If consistent_hashing_lb_config is there, Envoy ignores the deprecated fields beside it, even those that it does not set.
	hashing := cmp.Or(config.get("consistent_hashing_lb_config"), config)
	for _, name := range []string{"use_hostname_for_hashing", "hash_balance_factor"} {
		if field := config.get(name); field.present() && hashing != config {
			c.note(field.Line, "this %s has no effect, since consistent_hashing_lb_config replaces it", name)
		}
	}
	c.hashPolicy = hashing.get("hash_policy")
	return c.readRing(config, hashing, "DEFAULT_HASH", "XX_HASH", "MURMUR_HASH_2")
}

func (c *envoyCluster) readRing(config, hashing node, hashFunctions ...string) error {
	field := config.get("hash_function")
	if function, err := field.enum("hash_function", hashFunctions...); err != nil {
		return err
	} else if function == "MURMUR_HASH_2" {
		return errorAt(field.Line, "hash_function MURMUR_HASH_2 is not modelled; only XX_HASH is")
	}
	c.useHostname = hashing.get("use_hostname_for_hashing").isTrue()
	if field := hashing.get("hash_balance_factor"); field.present() {
		if factor, err := field.number("hash_balance_factor", 0); err != nil {
			return err
		} else if factor < 100 {
			return errorAt(field.Line, "Envoy refuses a hash_balance_factor under 100")
		}
		c.note(field.Line, "hash_balance_factor moves requests off busy servers; this is the ring before it does")
	}
	return c.readRingSizes(config)
}

func (c *envoyCluster) readRingSizes(config node) error {
	var sizes [2]int
	var setting ring.Setting
	for i, key := range []string{ring.SettingMinRingSize, ring.SettingMaxRingSize} {
		setting, _ = ring.Envoy.Setting(key)
		usual, _ := strconv.Atoi(setting.Default)
		field := [...]string{"minimum_ring_size", "maximum_ring_size"}[i]
		var err error
		if sizes[i], err = config.get(field).number(field, usual); err != nil {
			return err
		}
		if config.get(field).present() {
			c.pool.Settings[key] = strconv.Itoa(sizes[i])
		}
	}
	if least, most := sizes[0], sizes[1]; least < setting.Min || least > most || most > setting.Max {
		return errorAt(config.Line, "minimum_ring_size %d and maximum_ring_size %d must be in order, from 1 to %d", least, most, setting.Max)
	}
	return nil
}

func (c *envoyCluster) readDiscovery() (err error) {
	custom := c.node.get("cluster_type")
	switch config := custom.get("typed_config"); {
	case !custom.present():
		c.discovery, err = c.node.get("type").enum("cluster type", "STATIC", "STRICT_DNS", "LOGICAL_DNS", "EDS", "ORIGINAL_DST")
	case config.typeName() != "DnsCluster":
		err = errorAt(custom.Line, "cluster_type %.60q is not modelled", custom.get("name").text())
	case config.get("all_addresses_in_single_endpoint").isTrue():
		c.discovery = "LOGICAL_DNS"
	default:
		c.discovery = "STRICT_DNS"
	}
	return err
}

func (c *envoyCluster) resolvesNames() bool {
	return slices.Contains([]string{"STRICT_DNS", "LOGICAL_DNS"}, c.discovery)
}

func (c *envoyCluster) readPanicThreshold() error {
	threshold := c.node.get("common_lb_config", "healthy_panic_threshold")
	if !threshold.present() {
		return nil
	}
	c.panicPercent, c.panicLine = 0, threshold.Line
	if value := threshold.get("value"); value.present() {
		percent, ok := value.float()
		if !ok || percent < 0 || percent > 100 {
			return errorAt(value.Line, "healthy_panic_threshold %.60q is not a number from 0 to 100", value.Value)
		}
		c.panicPercent = int(percent) // Envoy drops the fraction
	}
	return nil
}
