package read

import (
	"errors"
	"slices"
	"strings"

	"ringscope/viz/internal/model/fleet"
)

var yamlKeys = []string{"servers", "listen", "distribution", "staticresources", "dynamicresources", "clusters", "resources",
	"lbpolicy", "loadassignment", "lbendpoints", "connecttimeout", "apiversion", "clustername", "hoststatuses"}

func hasYAMLExtension(f file) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, f.extension) && strings.TrimSpace(f.text) != ""
}

func looksLikeYAML(f file) bool {
	first := true
	for _, line := range contentLines(f.text) {
		// An IPv6 address starts with a bracket too.
		if first && (line[0] == '{' || line == "[" || strings.HasPrefix(line, "[{") || strings.HasPrefix(line, `["`)) {
			return true
		}
		first = false
		key, value, found := strings.Cut(strings.TrimLeft(line, "- "), ":")
		if found && (value == "" || value[0] == ' ') && key != "Servers" && slices.Contains(yamlKeys, foldKey(strings.Trim(key, `"'`))) {
			return true
		}
		if found && strings.HasPrefix(value, " {") && !strings.ContainsAny(key, " \t{") {
			return true
		}
	}
	return false
}

// foldKey gives a key the same form in snake case and camel case.
func foldKey(key string) string {
	return strings.ToLower(strings.ReplaceAll(key, "_", ""))
}

// readYAML reads twemproxy's and Envoy's files, in YAML or JSON.
func readYAML(f file) ([]fleet.Pool, error) {
	documents, err := parseDocuments(f.text)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(documents, isTwemproxyFile) {
		return twemproxyPools(f.text, documents[0])
	}
	pools, err := envoyPools(documents)
	if err == nil && len(pools) == 0 {
		err = errors.New("this YAML or JSON holds neither a twemproxy pool (with servers) nor an Envoy cluster (with load_assignment)")
	}
	return pools, err
}
