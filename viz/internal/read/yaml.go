package read

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"ringscope/viz/internal/model/fleet"
)

// maxYAMLValues bounds a document once its aliases are expanded. The largest
// Envoy cluster has about a million.
const maxYAMLValues = 8 << 20

var yamlKeys = []string{"servers", "listen", "distribution", "staticresources", "dynamicresources", "clusters", "resources",
	"lbpolicy", "loadassignment", "lbendpoints", "connecttimeout", "apiversion"}

func looksLikeYAML(text string) bool {
	first := true
	for _, line := range contentLines(text) {
		// An IPv6 address starts with a bracket too.
		if first && (line[0] == '{' || line == "[" || strings.HasPrefix(line, "[{") || strings.HasPrefix(line, `["`)) {
			return true
		}
		first = false
		key, value, found := strings.Cut(strings.TrimLeft(line, "- "), ":")
		if found && (value == "" || value[0] == ' ') && key != "Servers" && slices.Contains(yamlKeys, foldKey(strings.Trim(key, `"'`))) {
			return true
		}
		if found && strings.HasPrefix(value, " {") {
			return true
		}
	}
	return false
}

// foldKey makes snake case and camel case alike.
func foldKey(key string) string {
	return strings.ToLower(strings.ReplaceAll(key, "_", ""))
}

// readYAML reads twemproxy's and Envoy's files. JSON is YAML too.
func readYAML(text string) ([]fleet.Pool, error) {
	var pools []fleet.Pool
	decoder := yaml.NewDecoder(strings.NewReader(joinSurrogates(text)))
	measure := yamlMeasure{sizes: map[*yaml.Node]int{}}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("not valid YAML or JSON: %w", err)
		}
		if err := measure.check(&document, 0); err != nil {
			return nil, err
		}
		for _, root := range document.Content {
			pools = append(pools, twemproxyPools(wrap(root))...)
			pools = append(pools, envoyPools(wrap(root))...)
		}
	}
	if len(pools) == 0 {
		return nil, errors.New("this YAML or JSON holds neither a twemproxy pool (with servers) nor an Envoy cluster (with load_assignment)")
	}
	return pools, nil
}

// surrogatePair also matches an escaped backslash, so that what follows one is not taken for an escape.
var surrogatePair = regexp.MustCompile(`\\\\|(?i:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})`)

// joinSurrogates writes out the characters that JSON escapes in two halves, which YAML refuses.
func joinSurrogates(text string) string {
	if !strings.Contains(text, `\u`) || !json.Valid([]byte(text)) {
		return text
	}
	return surrogatePair.ReplaceAllStringFunc(text, func(escape string) (character string) {
		if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &character) != nil {
			return escape
		}
		return character
	})
}

// A yamlMeasure counts values as if aliases were expanded, without expanding them.
type yamlMeasure struct {
	total int
	sizes map[*yaml.Node]int // of the anchored nodes that have ended
}

// check refuses what would make a walk endless, huge or ambiguous.
func (m *yamlMeasure) check(n *yaml.Node, depth int) error {
	before := m.total
	m.total++
	if n.Kind == yaml.AliasNode {
		size, ended := m.sizes[n.Alias]
		if !ended {
			return errorAt(n.Line, "alias *%s stands inside its own anchor", n.Value)
		}
		m.total += size
	}
	if m.total > maxYAMLValues {
		return errorAt(n.Line, "with aliases expanded, the file is over the limit of %d values", maxYAMLValues)
	}
	if depth > maxDepth {
		return errorAt(n.Line, "over the nesting limit of %d levels", maxDepth)
	}
	keyLines := map[string]int{}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<" {
			if first, repeated := keyLines[child.Value]; repeated {
				return errorAt(child.Line, "duplicate key %.60q, first given on line %d", child.Value, first)
			}
			keyLines[child.Value] = child.Line
		}
		if err := m.check(child, depth+1); err != nil {
			return err
		}
	}
	if n.Anchor != "" {
		m.sizes[n] = m.total - before
	}
	return nil
}
