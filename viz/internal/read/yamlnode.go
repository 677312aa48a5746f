package read

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A node is a YAML value with its line. It sees through aliases and merges, and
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
