package read

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// This file reads scalars as Envoy does: yaml-cpp gives each unquoted one a type, then protobuf's JSON rules apply.

var (
	envoyTrue  = strings.Fields("y Y yes Yes YES true True TRUE on On ON")
	envoyFalse = strings.Fields("n N no No NO false False FALSE off Off OFF")
)

func (n node) isUnquotedBool() bool {
	return n.isUnquoted() && (slices.Contains(envoyTrue, n.Value) || slices.Contains(envoyFalse, n.Value))
}

func (n node) isBool() bool { return n.isUnquotedBool() || n.text() == "true" || n.text() == "false" }

func (n node) isTrue() bool { return n.isBool() && slices.Contains(envoyTrue, n.Value) }

// float returns a scalar's value. Unquoted, 0x10 is hexadecimal and 010 is octal.
func (n node) float() (value float64, ok bool) {
	if !n.isScalar() || strings.ContainsAny(n.Value, "_oOpPnN") || strings.HasPrefix(strings.ToLower(n.Value), "0b") {
		return 0, false // forms that only Go reads as numbers
	}
	if whole, err := strconv.ParseInt(n.Value, 0, 64); err == nil && n.isUnquoted() {
		return float64(whole), true
	}
	value, err := strconv.ParseFloat(n.Value, 64)
	return value, err == nil
}

// number returns a whole number, bare or wrapped as {value: n}, or fallback if there is none.
func (n node) number(what string, fallback int) (int, error) {
	if !n.present() {
		return fallback, nil
	}
	if wrapped := n.get("value"); wrapped.present() {
		n = wrapped
	}
	value, ok := n.float()
	if !ok || value < 0 || value > math.MaxInt32 || value != math.Trunc(value) {
		return 0, errorAt(n.Line, "%s %.60q is not a whole number from 0 to %d", what, n.Value, math.MaxInt32)
	}
	return int(value), nil
}

// enum returns the name of a value that is given by name, in any case, or by its place in names.
// An absent value is the first.
func (n node) enum(what string, names ...string) (string, error) {
	if !n.present() {
		return names[0], nil
	}
	for i, name := range names {
		if name != "" && (strings.EqualFold(n.Value, name) || n.Value == strconv.Itoa(i)) {
			return name, nil
		}
	}
	return "", errorAt(n.Line, "Envoy has no %s %.60q; it has %s", what, n.Value, strings.Join(strings.Fields(strings.Join(names, " ")), ", "))
}

// typeName returns the last part of a message's @type.
func (n node) typeName() string {
	url := n.get("@type").text()
	return url[strings.LastIndexByte(url, '.')+1:]
}
