package read

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	decimalDigits = "0123456789"
	// maxSocketPath is Linux's limit, which is the largest.
	maxSocketPath = 107
	// minZoneBytes is eight of the smallest memory pages.
	minZoneBytes = 8 << 12
)

var (
	placeholder   = regexp.MustCompile(`\$[{(\w]|<%|\{\{|%\w+%|@\w+@|<\w[\w-]*>|__[A-Z][A-Z_0-9]*__`)
	nginxVariable = regexp.MustCompile(`^\$(?:([1-9])|\{(\w+)\}|(\w+))`)
	// variableAliases maps a variable to another name for the same value.
	variableAliases = map[string]string{"document_uri": "uri", "query_string": "args"}
	timeUnits       = []string{"y", "M", "w", "d", "h", "m", "s", "ms"}
)

// isPlaceholder reports whether a word, in a place where nginx has no variables, is for a template to fill in.
func isPlaceholder(word string) bool {
	return strings.ContainsAny(word, "$<{%@_") && placeholder.MatchString(word)
}

// nginxNumber reads digits without a sign. It gives 0 for anything else.
func nginxNumber(word string) (int64, bool) {
	n, err := strconv.ParseUint(word, 10, 63)
	if err != nil {
		return 0, false
	}
	return int64(n), true
}

func isNginxNumber(word string) bool {
	_, ok := nginxNumber(word)
	return ok
}

func isNginxZoneSize(word string) bool {
	unit := 1.0
	if last := len(word) - 1; last >= 0 {
		if bytes, ok := map[byte]float64{'k': 1 << 10, 'K': 1 << 10, 'm': 1 << 20, 'M': 1 << 20}[word[last]]; ok {
			word, unit = word[:last], bytes
		}
	}
	n, _ := nginxNumber(word)
	return float64(n)*unit >= minZoneBytes
}

func isNginxSeconds(word string) bool      { return isNginxTime(word, timeUnits[:len(timeUnits)-1]) }
func isNginxMilliseconds(word string) bool { return isNginxTime(word, timeUnits[2:]) }

// isNginxTime checks a time such as "1h 30m", whose units must come in the given order.
// As in nginx, a unit may lack its number, and a number without a unit counts seconds.
func isNginxTime(word string, units []string) bool {
	hasDigits := strings.ContainsAny(word, decimalDigits)
	for {
		if word = strings.TrimLeft(word, decimalDigits); word == "" {
			return hasDigits
		}
		unit := word[:1]
		if strings.HasPrefix(word, "ms") {
			unit = "ms"
		}
		i := slices.Index(units, strings.Replace(unit, " ", "s", 1))
		if i < 0 {
			return false
		}
		word, units = strings.TrimLeft(word[len(unit):], " "), units[i+1:]
		if unit == " " {
			units = nil
		}
	}
}

// checkNginxAddress checks what nginx checks before it looks a name up. Its errors follow the address in a sentence.
func checkNginxAddress(address string, needsPort bool) (isDNSName bool, err error) {
	const unix = "unix:"
	if strings.EqualFold(address[:min(len(unix), len(address))], unix) {
		if length := len(address) - len(unix); length == 0 || length > maxSocketPath {
			return false, fmt.Errorf("needs a path of 1 to %d bytes", maxSocketPath)
		}
		return false, nil
	}
	if strings.ContainsAny(address, "/?") {
		return false, errors.New("must be only a host and a port, with no scheme or path")
	}
	host, port, hasPort := strings.Cut(address, ":")
	if inside, bracketed := strings.CutPrefix(address, "["); bracketed {
		inside, after, closed := strings.Cut(inside, "]")
		port, hasPort = strings.CutPrefix(after, ":")
		if ip, err := netip.ParseAddr(inside); err != nil || !ip.Is6() || ip.Zone() != "" || !closed || after != "" && !hasPort {
			return false, errors.New("is not an IPv6 address in brackets")
		}
	} else if isDNSName, err = checkNginxHost(host); err != nil {
		return false, err
	}
	if n, _ := nginxNumber(port); (hasPort || needsPort) && (n < 1 || n > 65535) {
		return false, errors.New("needs a port from 1 to 65535")
	}
	return isDNSName, nil
}

func checkNginxHost(host string) (isDNSName bool, err error) {
	switch {
	case host == "":
		return false, errors.New("has no host")
	case strings.ContainsFunc(host, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(decimalDigits+".-_", r) }):
		return false, errors.New("has a character that no host name has")
	case strings.Trim(host, decimalDigits+".") != "":
		return true, nil
	}
	// The resolver takes forms with fewer parts, such as 127.1, whose last part may be larger.
	parts := strings.Split(host, ".")
	if len(parts) > 4 || len(parts) == 4 && slices.ContainsFunc(parts, func(part string) bool { n, _ := nginxNumber(part); return n > 255 }) {
		return false, errors.New("is not an IPv4 address")
	}
	return false, nil
}

// normalHashedKey gives one spelling to the expressions that nginx evaluates alike: variables are in
// lower case and have braces only where they need them, and control characters are escaped.
func normalHashedKey(expression string) (string, error) {
	var normal strings.Builder
	for rest := expression; rest != ""; {
		if rest[0] != '$' {
			text, _, _ := strings.Cut(rest, "$")
			quoted := strconv.Quote(text)
			normal.WriteString(quoted[1 : len(quoted)-1])
			rest = rest[len(text):]
			continue
		}
		match := nginxVariable.FindStringSubmatch(rest)
		if match == nil {
			return "", fmt.Errorf("a $ in the hashed key %.60q starts no variable", expression)
		}
		rest = rest[len(match[0]):]
		name := strings.ToLower(match[1] + match[2] + match[3])
		name = cmp.Or(variableAliases[name], name)
		if isCapture := match[1] != ""; !isCapture && nginxVariable.FindString("$"+name+rest[:min(len(rest), 1)]) != "$"+name {
			name = "{" + name + "}"
		}
		normal.WriteString("$" + name)
	}
	return normal.String(), nil
}
