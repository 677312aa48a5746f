package read

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
)

const maxHashedKeyBytes = 500

// envoyRoutes is what the routes and proxies that lead to one cluster hash.
type envoyRoutes struct {
	lineOfKey map[string]int
	err       error
}

// collectRoutes records a mapping that sends traffic to clusters, and reports whether it is one.
func (f *envoyFile) collectRoutes(key string, n node) bool {
	var hashed string
	var err error
	targets := []node{n.get("cluster")}
	switch {
	case n.typeName() == "RedisProxy" || n.get("prefix_routes").present():
		err = refuseRedis(n.Line)
		n.walk("", 0, func(_ string, route node) bool {
			targets = append(targets, route.get("cluster"), route.get("catch_all_cluster"))
			return !route.get("grpc_service").present() // which names the cluster of an authentication service
		})
	case n.typeName() == "TcpProxy":
		hashed, err = describeHashPolicies(n.get("hash_policy"), "TcpProxy.HashPolicy")
	case key == "route":
		hashed, err = describeHashPolicies(n.get("hash_policy"), "HashPolicy")
	default:
		return false
	}
	for _, weighted := range n.get("weighted_clusters", "clusters").items() {
		targets = append(targets, weighted.get("name"))
	}
	for _, target := range targets {
		if !target.present() {
			continue
		}
		routes := f.routes[target.Value]
		if routes == nil {
			routes = &envoyRoutes{lineOfKey: map[string]int{}}
			f.routes[target.Value] = routes
		}
		routes.err = cmp.Or(routes.err, err)
		routes.lineOfKey[hashed] = cmp.Or(routes.lineOfKey[hashed], target.Line)
	}
	return true
}

func refuseRedis(line int) error {
	return errorAt(line, "the cluster is used by Envoy's Redis proxy, which hashes keys with MurmurHash2; that is not modelled")
}

// describeHashPolicies returns a short form that changes only if the hash does, such as “cookie sid, source IP”.
func describeHashPolicies(list node, message string) (string, error) {
	var parts []string
	policies := list.items()
	for i, policy := range policies {
		if err := checkEnvoyFields(policy, message); err != nil {
			return "", err
		}
		if part := describeHashPolicy(policy); part != "" {
			if policy.get("terminal").isTrue() && i < len(policies)-1 {
				part += " (terminal)"
			}
			parts = append(parts, part)
		}
	}
	text := strings.Map(printable, strings.Join(parts, ", "))
	if len(text) > maxHashedKeyBytes {
		return "", errorAt(list.Line, "hash_policy is over the limit of %d bytes", maxHashedKeyBytes)
	}
	return cmp.Or(text, fleet.NoHashPolicy), nil
}

func describeHashPolicy(policy node) string {
	switch header := policy.get("header"); {
	case header.present():
		text := "header " + strings.ToLower(header.get("header_name").text())
		if rewrite := header.get("regex_rewrite"); rewrite.present() {
			text += fmt.Sprintf(" with %q replaced by %q", rewrite.get("pattern", "regex").text(), rewrite.get("substitution").text())
		}
		return text
	case policy.get("cookie").present():
		return "cookie " + policy.get("cookie", "name").text()
	case policy.get("query_parameter").present():
		return "query parameter " + policy.get("query_parameter", "name").text()
	case policy.get("filter_state").present():
		return "filter state " + policy.get("filter_state", "key").text()
	case policy.get("source_ip").present() || policy.get("connection_properties", "source_ip").isTrue():
		return "source IP"
	}
	return ""
}

// readHashedKey sets what is hashed for a request, if the file tells.
func (c *envoyCluster) readHashedKey() error {
	own := c.hashPolicy
	for key, options := range c.node.get("typed_extension_protocol_options").fields {
		if options.typeName() == "RedisProtocolOptions" {
			return refuseRedis(key.Line)
		} else if len(own.items()) == 0 && options.typeName() == "HttpProtocolOptions" {
			own = options.get("hash_policy")
		}
	}
	routes := c.file.routes[c.node.get("name").text()]
	switch {
	case routes != nil && routes.err != nil:
		return routes.err
	case len(own.items()) > 0:
		hashed, err := describeHashPolicies(own, "HashPolicy")
		if err != nil {
			return err
		}
		routes = &envoyRoutes{lineOfKey: map[string]int{hashed: own.Line}}
	case routes == nil:
		return nil
	case len(routes.lineOfKey) > maxNotes:
		return errorAt(c.line, "the routes to the cluster are over the limit of %d different hash policies", maxNotes)
	}
	keys := slices.Sorted(maps.Keys(routes.lineOfKey))
	c.pool.Settings[ring.SettingHashedKey] = strings.Join(keys, " or ")
	for _, key := range keys {
		if key == fleet.NoHashPolicy {
			c.note(routes.lineOfKey[key], "this route has no hash policy, so Envoy sends its requests to random hosts")
		} else if len(keys) > 1 {
			c.note(routes.lineOfKey[key], "the routes to the cluster disagree on what is hashed; this one hashes %s", key)
		}
	}
	return nil
}
