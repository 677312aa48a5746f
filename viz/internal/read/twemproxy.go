package read

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
)

// memcachedPort is left out of the label of a server that has no alias.
const memcachedPort = ":11211"

var (
	twemproxyKeys = []string{"listen", "hash", "hash_tag", "distribution", "timeout", "backlog", "client_connections", "redis", "tcpkeepalive",
		"redis_auth", "redis_db", "preconnect", "auto_eject_hosts", "server_connections", "server_retry_timeout", "server_failure_limit", "servers"}
)

func twemproxyPools(root node) []fleet.Pool {
	var pools []fleet.Pool
	read := func(name string, pool node) {
		b := newBuilder(name)
		pools = append(pools, b.finish(readTwemproxyPool(b, pool)))
	}
	for name, pool := range root.fields {
		if pool.get("servers").present() || pool.get("listen").present() {
			read(name, pool)
		}
	}
	if len(pools) == 0 && root.get("servers").present() {
		read("", root)
	}
	return pools
}

func readTwemproxyPool(b *builder, pool node) error {
	const modelled = "ketama"
	if distribution := pool.get("distribution"); distribution.present() && distribution.text() != modelled {
		return errorAt(distribution.Line, "distribution %.60q is not modelled; only ketama builds a ring", distribution.text())
	}
	hashes, _ := ring.Twemproxy.Setting(ring.SettingKeyHash)
	hash := cmp.Or(pool.get("hash").text(), hashes.Default)
	if !slices.Contains(hashes.Values(), hash) {
		return errorAt(pool.get("hash").Line, "hash %.60q is not modelled; these are: %s", hash, strings.Join(hashes.Values(), ", "))
	}
	b.pool.Settings["system"], b.pool.Settings[ring.SettingKeyHash] = "twemproxy", hash
	if tag := pool.get("hash_tag"); tag.present() {
		if len(tag.text()) != 2 {
			return errorAt(tag.Line, `hash_tag must be two characters in quotes, such as "{}"`)
		}
		b.pool.Settings[ring.SettingHashTag] = tag.text()
	}
	if eject := pool.get("auto_eject_hosts"); eject.isTrue() {
		b.note(eject.Line, "auto_eject_hosts takes failing servers off the ring; this is the ring with all of them up")
	}
	for key, value := range pool.fields {
		if value.present() && !slices.Contains(twemproxyKeys, key) {
			b.note(value.Line, "%.60q is no setting of twemproxy 0.5 and was ignored", key)
		}
	}
	labelLines := map[string]int{}
	for _, item := range pool.get("servers").items() {
		server, err := twemproxyServer(item.text())
		if err != nil {
			return errorAt(item.Line, "%v", err)
		}
		if err := b.add(item.Line, server); err != nil {
			return err
		}
		label := strings.TrimSuffix(server.Name, memcachedPort)
		if first, repeated := labelLines[label]; repeated {
			return errorAt(item.Line, "duplicate server: this one and that of line %d are both hashed as %.60q", first, label)
		}
		labelLines[label] = item.Line
	}
	return nil
}

// twemproxyServer reads `host:port:weight [alias]` or `/path:weight [alias]`.
func twemproxyServer(text string) (fleet.Server, error) {
	malformed := fmt.Errorf("server %.60q is not host:port:weight or /path:weight, then an optional alias after one space", text)
	address, alias, _ := strings.Cut(text, " ")
	address, weight, ok := cutNumber(address)
	if !ok || strings.Contains(alias, " ") {
		return fleet.Server{}, malformed
	}
	if strings.HasPrefix(address, "/") {
		address += ":" // twemproxy labels a socket as a host with an empty port
	} else if host, port, ok := cutNumber(address); !ok || port < 1 || port > 65535 {
		return fleet.Server{}, malformed
	} else if port == 11211 {
		address = host + memcachedPort
	}
	if strings.HasSuffix(alias, memcachedPort) {
		return fleet.Server{}, fmt.Errorf("alias %.60q is not modelled: twemproxy hashes it whole, but a name that ends in %s is taken for an address and hashed without the port", alias, memcachedPort)
	}
	return fleet.Server{Name: cmp.Or(alias, address), Weight: weight}, nil
}

// cutNumber splits text at a final :number.
func cutNumber(text string) (before string, number int, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	number, err := strconv.Atoi(text[colon+1:])
	return text[:max(colon, 0)], number, colon > 0 && err == nil
}
