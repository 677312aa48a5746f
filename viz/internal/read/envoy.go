package read

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
)

// envoyPanicPercent is the default healthy_panic_threshold.
const envoyPanicPercent = 50

// envoyPools finds clusters at any depth: alone, in a bootstrap, in a
// discovery response or in a configuration dump.
func envoyPools(root node) []fleet.Pool {
	var pools []fleet.Pool
	var visit func(n node, depth int)
	visit = func(n node, depth int) {
		switch {
		case !n.present() || depth > maxDepth:
		case n.Kind == yaml.SequenceNode:
			for _, item := range n.items() {
				visit(item, depth+1)
			}
		case isEnvoyCluster(n):
			c := envoyCluster{builder: newBuilder(n.get("name").text()), node: n}
			pools = append(pools, c.finish(c.read()))
		default:
			for _, value := range n.fields {
				visit(value, depth+1)
			}
		}
	}
	visit(root, 0)
	return pools
}

func isEnvoyCluster(n node) bool {
	return n.get("load_assignment").present() || n.get("eds_cluster_config").present() ||
		n.get("name").present() && (n.get("lb_policy").present() || n.get("load_balancing_policy").present())
}

type envoyCluster struct {
	*builder
	node
	useHostname      bool
	localityWeighted node
}

func (c *envoyCluster) read() error {
	if err := c.readPolicy(); err != nil {
		return err
	}
	if subsets := c.get("lb_subset_config"); subsets.get("subset_selectors").present() {
		return errorAt(subsets.Line, "lb_subset_config builds a ring for each subset, which is not modelled; remove it to see the ring of all endpoints")
	}
	localities := c.get("load_assignment", "endpoints").items()
	if len(localities) == 0 {
		return errorAt(c.Line, "the cluster lists no endpoints; if they come from discovery, paste them under load_assignment")
	}
	onRing := 0
	for _, locality := range localities {
		priority, err := locality.get("priority").number("priority", 0)
		if err != nil {
			return err
		}
		if priority > 0 {
			c.note(locality.get("priority").Line, "endpoints of priority %d have a ring of their own, for failover, and are left out", priority)
			continue
		}
		if onRing++; onRing > 1 && c.localityWeighted.present() {
			return errorAt(c.localityWeighted.Line, "locality_weighted_lb_config over several localities is not modelled")
		}
		if weight := locality.get("load_balancing_weight"); weight.present() && !c.localityWeighted.present() {
			c.note(weight.Line, "a locality's weight has no effect without locality_weighted_lb_config")
		}
		for _, endpoint := range locality.get("lb_endpoints").items() {
			if err := c.readEndpoint(endpoint, locality.get("locality", "zone").text()); err != nil {
				return err
			}
		}
	}
	return c.checkPanic()
}

// readPolicy reads the ring's settings from load_balancing_policy, or from the older fields that it overrides.
func (c *envoyCluster) readPolicy() error {
	ring, common := c.get("ring_hash_lb_config"), c.get("common_lb_config")
	hashFunctions := []string{"", "XX_HASH", "DEFAULT_HASH", "0"}
	if policies := c.get("load_balancing_policy", "policies").items(); len(policies) > 0 {
		ring = policies[0].get("typed_extension_config", "typed_config")
		common, hashFunctions = ring, append(hashFunctions, "1")
		if kind := ring.get("@type").text(); !strings.HasSuffix(kind, ".RingHash") {
			return errorAt(policies[0].Line, "policy %q is not modelled; only RingHash is", kind[strings.LastIndexByte(kind, '.')+1:])
		}
	} else if policy := c.get("lb_policy"); !policy.present() {
		return errorAt(c.Line, "the cluster has no lb_policy, so it uses round robin; only RING_HASH is modelled")
	} else if !strings.EqualFold(policy.text(), "RING_HASH") && policy.text() != "2" {
		return errorAt(policy.Line, "lb_policy %.60q is not modelled; only RING_HASH is", policy.text())
	}
	if function := ring.get("hash_function"); !slices.Contains(hashFunctions, strings.ToUpper(function.text())) {
		return errorAt(function.Line, "hash_function %.60q is not modelled; only XX_HASH is", function.text())
	}
	c.localityWeighted = common.get("locality_weighted_lb_config")
	for _, hashing := range []node{common.get("consistent_hashing_lb_config"), ring} {
		c.useHostname = c.useHostname || hashing.get("use_hostname_for_hashing").isTrue()
		if factor := hashing.get("hash_balance_factor"); factor.present() {
			c.note(factor.Line, "hash_balance_factor moves requests off busy servers; this is the ring before it does")
		}
	}
	c.pool.Settings["system"] = "envoy"
	return c.readRingSizes(ring)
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

func (c *envoyCluster) readEndpoint(endpoint node, zone string) error {
	server := fleet.Server{Zone: zone}
	var err error
	if server.Name, err = c.hashedName(endpoint); err != nil {
		return err
	}
	if server.Weight, err = endpoint.get("load_balancing_weight").number("load_balancing_weight", 1); err != nil {
		return err
	}
	switch health := endpoint.get("health_status"); strings.ToUpper(health.text()) {
	case "", "UNKNOWN", "HEALTHY", "0", "1":
	case "UNHEALTHY", "DRAINING", "TIMEOUT", "2", "3", "4":
		server.Down = true
	default:
		return errorAt(health.Line, "health_status %.60q is not modelled", health.text())
	}
	return c.add(endpoint.Line, server)
}

// hashedName returns the text that Envoy hashes to place an endpoint.
func (c *envoyCluster) hashedName(endpoint node) (string, error) {
	if key := endpoint.get("metadata", "filter_metadata", "envoy.lb", "hash_key"); key.text() != "" {
		if key.ShortTag() != "!!str" {
			return "", errorAt(key.Line, "hash_key %.60s is not a string, so Envoy would not use it; put it in quotes", key.text())
		}
		return key.text(), nil
	}
	address := endpoint.get("endpoint", "address")
	host := address.get("socket_address", "address").text()
	if c.useHostname {
		name := endpoint.get("endpoint", "hostname").text()
		if strings.HasSuffix(strings.ToUpper(c.get("type").text()), "_DNS") {
			name = cmp.Or(name, host)
		}
		if name == "" {
			return "", errorAt(endpoint.Line, "use_hostname_for_hashing is set, but the endpoint has no hostname")
		}
		return name, nil
	}
	if path := address.get("pipe", "path").text(); path != "" {
		return path, nil
	}
	if host == "" {
		return "", errorAt(endpoint.Line, "the endpoint has no socket_address or pipe")
	}
	ip, err := netip.ParseAddr(host)
	if err != nil {
		return "", errorAt(endpoint.Line, "Envoy hashes the addresses that %.60q resolves to, which the file does not hold; list them, or set a hash_key or use_hostname_for_hashing", host)
	}
	port, err := address.get("socket_address", "port_value").number("port_value", -1)
	if err != nil {
		return "", err
	}
	if port < 0 || port > 65535 {
		return "", errorAt(endpoint.Line, "the endpoint needs a port_value of at most 65535")
	}
	return netip.AddrPortFrom(ip, uint16(port)).String(), nil
}

// checkPanic refuses a cluster so unhealthy that Envoy would put its down servers back on the ring.
func (c *envoyCluster) checkPanic() error {
	threshold := float64(envoyPanicPercent)
	if setting := c.get("common_lb_config", "healthy_panic_threshold"); setting.present() {
		var err error
		if threshold, err = fleet.ParseNumber(cmp.Or(setting.get("value").text(), setting.text(), "0")); err != nil {
			return errorAt(setting.Line, "healthy_panic_threshold %v", err)
		}
	}
	up := 0
	for _, server := range c.pool.Servers {
		if !server.Down {
			up++
		}
	}
	if all := len(c.pool.Servers); float64(100*up) < threshold*float64(all) {
		return errorAt(c.Line, "%d of %d endpoints are healthy, under the panic threshold of %g%%; panic mode is not modelled", up, all, threshold)
	}
	return nil
}
