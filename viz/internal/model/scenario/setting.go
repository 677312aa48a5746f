package scenario

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ringscope/viz/internal/format"
)

// A setting ties a key to the field that holds its value.
type setting struct {
	key string
	get func() string
	set func(string) error
	// bare says that a file writes the value without quotes.
	bare bool
	// help is set for a key that is also a flag.
	help string
}

// asFlag returns s with the help of its flag.
func (s setting) asFlag(help string) setting {
	s.help = help
	return s
}

// quote shows a bad value in a message, however long it is.
func quote(value string) string {
	if runes := []rune(value); len(runes) > 40 {
		value = string(runes[:40]) + "…"
	}
	return strconv.Quote(value)
}

func whole(key string, field *int, low, high int) setting {
	return setting{key: key, bare: true, get: func() string { return strconv.Itoa(*field) }, set: func(value string) error {
		n, err := strconv.Atoi(value)
		if err != nil || n < low || n > high {
			return fmt.Errorf("must be a whole number from %s to %s, not %s", format.Count(low), format.Count(high), quote(value))
		}
		*field = n
		return nil
	}}
}

func decimal(key string, field *float64, low, high float64) setting {
	return setting{key: key, bare: true, get: func() string { return strconv.FormatFloat(*field, 'g', -1, 64) }, set: func(value string) error {
		v, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(v) || v < low || v > high {
			return fmt.Errorf("must be a number from %g to %g, not %s", low, high, quote(value))
		}
		*field = v
		return nil
	}}
}

func unsigned(key string, field *uint64) setting {
	return setting{key: key, get: func() string { return strconv.FormatUint(*field, 10) }, set: func(value string) error {
		n, err := strconv.ParseUint(value, 10, 64)
		if err != nil {
			return fmt.Errorf("must be a whole number from 0 to 2⁶⁴ − 1, not %s", quote(value))
		}
		*field = n
		return nil
	}}
}

// formatPosition writes a place on the ring as the hex digits of a fraction: 8 is half way.
func formatPosition(at uint64) string {
	digits := fmt.Sprintf("%016x", at)
	return digits[:1] + strings.TrimRight(digits[1:], "0")
}

func parsePosition(value string) (uint64, error) {
	at, err := strconv.ParseUint(value, 16, 64)
	if err != nil || len(value) > 16 {
		return 0, fmt.Errorf("must be 1 to 16 hex digits, not %s", quote(value))
	}
	return at << (64 - 4*len(value)), nil
}

func position(key string, field *uint64) setting {
	return setting{key: key, get: func() string { return formatPosition(*field) }, set: func(value string) (err error) {
		*field, err = parsePosition(value)
		return err
	}}
}

func choice[T ~string](key string, field *T, options ...T) setting {
	return setting{key: key, get: func() string { return string(*field) }, set: func(value string) error {
		if !slices.Contains(options, T(value)) {
			return fmt.Errorf("must be one of %s, not %s", joinNames(options), quote(value))
		}
		*field = T(value)
		return nil
	}}
}

func joinNames[T ~string](options []T) string {
	names := make([]string, len(options))
	for i, option := range options {
		names[i] = string(option)
	}
	return strings.Join(names, ", ")
}

func toggle(key string, field *bool) setting {
	return setting{key: key, bare: true, get: func() string { return strconv.FormatBool(*field) }, set: func(value string) (err error) {
		if *field, err = strconv.ParseBool(value); err != nil {
			return fmt.Errorf("must be true or false, not %s", quote(value))
		}
		return nil
	}}
}

func checkText(value string) error {
	if !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
		return fmt.Errorf("must be plain text on one line, not %s", quote(value))
	}
	return nil
}

func text(key string, field *string) setting { return checked(key, field, checkText) }

// checked is a setting for text that has a form of its own.
func checked[T ~string](key string, field *T, check func(string) error) setting {
	return setting{key: key, get: func() string { return string(*field) }, set: func(value string) error {
		if err := check(value); err != nil {
			return err
		}
		*field = T(value)
		return nil
	}}
}

// take sets the fields that given has values for, and removes those from given.
func take(given Settings, settings []setting) error {
	for _, s := range settings {
		if value, ok := given[s.key]; ok {
			delete(given, s.key)
			if err := s.set(value); err != nil {
				return fmt.Errorf("%s %w", s.key, err)
			}
		}
	}
	return nil
}

func (s setting) pair() Pair { return Pair{s.key, s.get(), s.bare} }

// differences returns the settings whose values are not those of base, a parallel list.
func differences(settings, base []setting) []Pair {
	var pairs []Pair
	for i, s := range settings {
		if pair := s.pair(); pair.Value != base[i].get() {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
