package read

import (
	"cmp"
	"net/netip"

	"ringscope/ring"
)

// readAssignment reads a ClusterLoadAssignment whose fields were checked.
func (c *envoyCluster) readAssignment(assignment node) error {
	var err error
	policy := assignment.get("policy")
	if c.overprovisioning, err = policy.get("overprovisioning_factor").number("overprovisioning_factor", envoyOverprovisioning); err != nil {
		return err
	} else if c.overprovisioning == 0 {
		return errorAt(policy.Line, "Envoy refuses an overprovisioning_factor of 0")
	}
	c.healthByWeight = policy.get("weighted_priority_health").isTrue()

	var onRing []node
	for _, group := range assignment.get("endpoints").items() {
		if other := cmp.Or(group.get("leds_cluster_locality_config"), group.get("load_balancer_endpoints")); other.present() {
			return errorAt(other.Line, "only lb_endpoints is read; list the locality's endpoints there")
		}
		host := envoyHostState{zone: group.get("locality", "zone").text()}
		if host.priority, err = readPriority(group.get("priority")); err != nil {
			return err
		}
		if host.priority == 0 {
			onRing = append(onRing, group)
		}
		endpoints := group.get("lb_endpoints").items()
		c.file.hostsRead += max(len(endpoints), 1)
		for _, endpoint := range endpoints {
			if err := c.readEndpoint(endpoint, host); err != nil {
				return err
			}
		}
	}
	if len(c.hosts) == 0 {
		return errorAt(c.line, "the cluster lists no endpoints; if they come from discovery, use the output of /config_dump?include_eds")
	}
	if err := c.checkLocalities(onRing); err != nil {
		return err
	}
	return c.addHosts()
}

func readPriority(field node) (int, error) {
	priority, err := field.number("priority", 0)
	if priority > envoyMaxPriority {
		return 0, errorAt(field.Line, "Envoy refuses a priority over %d", envoyMaxPriority)
	}
	return priority, err
}

// checkLocalities refuses the groups of priority 0 if their weights shape the ring.
func (c *envoyCluster) checkLocalities(groups []node) error {
	localities := map[[3]string]bool{}
	for _, group := range groups {
		locality, field := group.get("locality"), group.get("load_balancing_weight")
		weight, err := field.number("load_balancing_weight", 1)
		switch {
		case err != nil:
			return err
		case weight == 0:
			return errorAt(field.Line, "Envoy refuses a locality's load_balancing_weight of 0")
		case !c.localityWeighted.present() && field.present():
			c.noteOnce(field.Line, "a locality's weight has no effect without locality_weighted_lb_config")
		case c.localityWeighted.present() && (!field.present() || !locality.present()):
			return errorAt(group.Line, "under locality_weighted_lb_config (line %d), endpoints need a locality with a load_balancing_weight; Envoy leaves these off the ring", c.localityWeighted.Line)
		}
		localities[[3]string{locality.get("region").text(), locality.get("zone").text(), locality.get("sub_zone").text()}] = true
	}
	if c.localityWeighted.present() && len(localities) > 1 {
		return errorAt(c.localityWeighted.Line, "weighted localities are not modelled: locality_weighted_lb_config divides the ring among %d localities", len(localities))
	}
	return nil
}

// readEndpoint completes a host that has its locality's zone and priority.
func (c *envoyCluster) readEndpoint(endpoint node, host envoyHostState) (err error) {
	host.line = endpoint.Line
	if host.weight, err = endpoint.get("load_balancing_weight").number("load_balancing_weight", 1); err != nil {
		return err
	}
	if host.health, err = readHealthStatus(endpoint.get("health_status")); err != nil {
		return err
	}
	if host.priority == 0 {
		if host.name, err = c.hashedName(endpoint); err != nil {
			return err
		}

	}
	c.hosts = append(c.hosts, host)
	return nil
}

func readHealthStatus(field node) (envoyHealth, error) {
	status, err := field.enum("health_status", "UNKNOWN", "HEALTHY", "UNHEALTHY", "DRAINING", "TIMEOUT", "DEGRADED")
	switch status {
	case "UNHEALTHY", "TIMEOUT":
		return hostUnhealthy, nil
	case "DRAINING":
		return hostExcluded, nil
	case "DEGRADED":
		return hostDegraded, nil
	}
	return hostHealthy, err
}

// hashedName returns the text that Envoy hashes to place an endpoint.
func (c *envoyCluster) hashedName(endpoint node) (string, error) {
	address := endpoint.get("endpoint", "address")
	host := address.get("socket_address", "address").text()
	if c.discovery == "STRICT_DNS" && host != "" {
		if _, err := netip.ParseAddr(host); err != nil {
			c.pool.Settings[ring.SettingSeveralAddresses] = "true"
			c.noteOnce(endpoint.Line, "in a STRICT_DNS cluster, each address of a name is a host of its own; one address per name is assumed")
		}
	}
	alias := func(name string) (string, error) {
		text, _ := envoyAddress(address, endpoint.Line) // a DNS name gives none
		c.addAddress(name, text)
		return name, nil
	}
	if key := endpoint.get("metadata", "filter_metadata", "envoy.lb", "hash_key"); key.text() != "" {
		if _, isNumber := key.float(); key.isUnquotedBool() || key.isUnquoted() && isNumber {
			return "", errorAt(key.Line, "hash_key %.60s is not a string, so Envoy would not use it; put it in quotes", key.text())
		}
		return alias(key.text())
	}
	if !c.useHostname {
		return envoyAddress(address, endpoint.Line)
	}
	name := endpoint.get("endpoint", "hostname").text()
	if c.resolvesNames() {
		name = cmp.Or(name, host)
	}
	if name == "" {
		return "", errorAt(endpoint.Line, "use_hostname_for_hashing is set, but the endpoint has no hostname")
	}
	return alias(name)
}

// envoyAddress returns an Address message as Envoy prints it.
func envoyAddress(address node, line int) (string, error) {
	if path := address.get("pipe", "path").text(); path != "" {
		return path, nil
	}
	host := address.get("socket_address", "address").text()
	if host == "" {
		return "", errorAt(line, "the endpoint has no socket_address or pipe")
	}
	ip, err := netip.ParseAddr(host)
	if err != nil {
		return "", errorAt(line, "Envoy hashes the addresses that %.60q resolves to, which the file does not hold; list them, or set a hash_key or use_hostname_for_hashing", host)
	}
	port, err := address.get("socket_address", "port_value").number("port_value", -1)
	if err != nil {
		return "", err
	}
	if port < 0 || port > 65535 {
		return "", errorAt(line, "the endpoint needs a port_value of at most 65535")
	}
	return netip.AddrPortFrom(ip, uint16(port)).String(), nil
}
