package read

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ignoredKeyTag marks a key that Envoy skips, under which a file can define anchors.
const ignoredKeyTag = "!ignore"

// A node is a YAML value with its line. It resolves aliases, and may be absent,
// so that a path is followed without a check at each step.
type node struct{ *yaml.Node }

func wrap(n *yaml.Node) node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if (node{n}).isUnquoted() && slices.Contains([]string{"", "~", "null", "Null", "NULL"}, n.Value) {
		return node{}
	}
	return node{n}
}

func (n node) present() bool   { return n.Node != nil }
func (n node) isScalar() bool  { return n.present() && n.Kind == yaml.ScalarNode }
func (n node) isList() bool    { return n.present() && n.Kind == yaml.SequenceNode }
func (n node) isMapping() bool { return n.present() && n.Kind == yaml.MappingNode }

func (n node) isUnquoted() bool { return n.isScalar() && n.Style&^yaml.TaggedStyle == 0 }

func (n node) text() string {
	if !n.present() {
		return ""
	}
	return n.Value
}

// items returns a list's values. Like Envoy, it takes a lone value as a list of one.
func (n node) items() []node {
	if !n.present() {
		return nil
	}
	if !n.isList() {
		return []node{n}
	}
	items := make([]node, 0, len(n.Content))
	for _, child := range n.Content {
		if item := wrap(child); item.present() {
			items = append(items, item)
		}
	}
	return items
}

// fields yields a mapping's keys and values. A key is always present.
func (n node) fields(yield func(key, value node) bool) {
	if !n.isMapping() {
		return
	}
	for i := 0; i+1 < len(n.Content); i += 2 {
		if key := n.Content[i]; key.Tag != ignoredKeyTag && !yield(node{key}, wrap(n.Content[i+1])) {
			return
		}
	}
}

// get follows a path of snake-case keys, which may be in camel case in the file.
func (n node) get(path ...string) node {
	for _, want := range path {
		var next node
		for key, value := range n.fields {
			if namesField(key.Value, want) {
				next = value
				break
			}
		}
		n = next
	}
	return n
}

// namesField reports whether key is a snake-case name or its camel-case form.
func namesField(key, name string) bool {
	if len(key) >= len(name) {
		return key == name
	}
	for {
		word, rest, more := strings.Cut(name, "_")
		if !more {
			return key == name
		}
		var found bool
		if key, found = strings.CutPrefix(key, word); !found || key == "" || key[0] != rest[0]-'a'+'A' {
			return false
		}
		key, name = key[1:], rest[1:]
	}
}

// walk calls visit with each mapping at or below n, and the key that holds it or its list.
// It goes into a mapping if visit returns true.
func (n node) walk(key string, depth int, visit func(key string, mapping node) bool) {
	switch {
	case depth > maxYAMLDepth: // aliases can nest deeper than the text does
	case n.isList():
		for _, child := range n.Content {
			wrap(child).walk(key, depth+1, visit)
		}
	case n.isMapping() && visit(key, n):
		for key, value := range n.fields {
			value.walk(key.Value, depth+1, visit)
		}
	}
}
