package read

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"ringscope/viz/internal/model/fleet"
)

// maxYAMLValues bounds a document once its aliases are expanded. The largest
// Envoy cluster has about a million.
const maxYAMLValues = 8 << 20

var yamlKeys = []string{"servers", "listen", "distribution", "staticresources", "dynamicresources", "clusters", "resources",
	"lbpolicy", "loadassignment", "lbendpoints", "connecttimeout", "apiversion"}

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
		if found && strings.HasPrefix(value, " {") {
			return true
		}
	}
	return false
}

// foldKey gives a key the same form in snake case and camel case.
func foldKey(key string) string {
	return strings.ToLower(strings.ReplaceAll(key, "_", ""))
}

// readYAML reads twemproxy's and Envoy's files. It reads JSON too, which is valid YAML.
func readYAML(text string) ([]fleet.Pool, error) {
	var pools []fleet.Pool
	decoder := yaml.NewDecoder(strings.NewReader(joinSurrogates(text)))
	checker := yamlChecker{sizes: map[*yaml.Node]int{}}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("not valid YAML or JSON: %w", err)
		}
		if err := checker.check(&document, 0); err != nil {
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

// joinSurrogates decodes JSON's UTF-16 surrogate pair escapes, which YAML refuses.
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

// A yamlChecker counts values as if aliases were expanded, without expanding them.
type yamlChecker struct {
	total int
	sizes map[*yaml.Node]int // of the anchored nodes that are fully counted
}

// check refuses alias cycles, duplicate keys, and documents that are too large or deep.
func (c *yamlChecker) check(n *yaml.Node, depth int) error {
	before := c.total
	c.total++
	if n.Kind == yaml.AliasNode {
		size, ended := c.sizes[n.Alias]
		if !ended {
			return errorAt(n.Line, "alias *%s stands inside its own anchor", n.Value)
		}
		c.total += size
	}
	if c.total > maxYAMLValues {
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
		if err := c.check(child, depth+1); err != nil {
			return err
		}
	}
	if n.Anchor != "" {
		c.sizes[n] = c.total - before
	}
	return nil
}

// A node is a YAML value with its line. It resolves aliases and merge keys, and
// may be absent, so that a path is followed without a check at each step.
type node struct{ *yaml.Node }

func wrap(n *yaml.Node) node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" {
		return node{}
	}
	return node{n}
}

func (n node) present() bool { return n.Node != nil }

func (n node) text() string {
	if !n.present() {
		return ""
	}
	return n.Value
}

func (n node) isTrue() bool { return strings.EqualFold(n.text(), "true") }

// items returns a list's values. Like Envoy, it takes a lone value as a list of one.
func (n node) items() []node {
	if !n.present() {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []node{n}
	}
	var items []node
	for _, child := range n.Content {
		if item := wrap(child); item.present() {
			items = append(items, item)
		}
	}
	return items
}

// fields yields a mapping's own keys and values, then those merged into it.
func (n node) fields(yield func(key string, value node) bool) {
	n.eachField(yield)
}

func (n node) eachField(yield func(key string, value node) bool) bool {
	if !n.present() || n.Kind != yaml.MappingNode {
		return true
	}
	var merged []node
	for i := 0; i+1 < len(n.Content); i += 2 {
		if key, value := n.Content[i].Value, wrap(n.Content[i+1]); key == "<<" {
			merged = append(merged, value.items()...)
		} else if !yield(key, value) {
			return false
		}
	}
	for _, source := range merged {
		if !source.eachField(yield) {
			return false
		}
	}
	return true
}

// get follows a path of snake-case keys, which may be in camel case in the file.
func (n node) get(path ...string) node {
	for _, want := range path {
		var next node
		for key, value := range n.fields {
			if key == want || len(key) < len(want) && key[:min(len(key), 1)] == want[:1] && foldKey(key) == foldKey(want) {
				next = value
				break
			}
		}
		n = next
	}
	return n
}

// number returns a whole number, bare or wrapped as {value: n}, or fallback if there is none.
func (n node) number(what string, fallback int) (int, error) {
	if !n.present() {
		return fallback, nil
	}
	if wrapped := n.get("value"); wrapped.present() {
		n = wrapped
	}
	number, err := strconv.Atoi(strings.TrimSuffix(n.Value, ".0"))
	if err != nil || number < 0 {
		return 0, errorAt(n.Line, "%s %.60q is not a whole number from 0 up", what, n.Value)
	}
	return number, nil
}
