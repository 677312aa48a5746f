package viewtest

import (
	"regexp"
	"strings"
)

var number = regexp.MustCompile(`\d+([.,]\d+)*`)

// maxGap is about the length of a sentence, in characters.
const maxGap = "120"

// Matches reports whether text holds the parts in order and close together. Case is
// ignored, and numbers match only whole: "1.5" is not in "11.5" or "1.55". A test
// can thus name the figures and key words of a sentence without fixing its wording.
func Matches(text string, parts ...string) bool {
	normalize := func(s string) string {
		return number.ReplaceAllString(strings.ToLower(strings.ReplaceAll(s, "\n", " ")), "⟨$0⟩")
	}
	patterns := make([]string, len(parts))
	for i, part := range parts {
		patterns[i] = regexp.QuoteMeta(normalize(part))
	}
	return regexp.MustCompile(strings.Join(patterns, ".{0,"+maxGap+"}")).MatchString(normalize(text))
}

// Sees fails the test unless the text on screen Matches the parts.
func (d *Driver) Sees(parts ...string) {
	d.t.Helper()
	if !Matches(d.Text(), parts...) {
		d.t.Errorf("%q is not on screen:\n%s", parts, strings.ReplaceAll(d.Text(), "\n", " | "))
	}
}

// Shows fails the test unless a control's value Matches the parts.
func (d *Driver) Shows(id string, parts ...string) {
	d.t.Helper()
	if value := d.Control(id).Value; !Matches(value, parts...) {
		d.t.Errorf("%s is %q, want %q", id, value, parts)
	}
}
