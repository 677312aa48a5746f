//go:build !js

package viz

import (
	"strings"
	"testing"

	"ringscope/viz/internal/ui"
)

func TestKeysOfOneFrameAreOrdered(t *testing.T) {
	for _, c := range []struct {
		chord            string
		wentDown, wentUp bool
		want             string
	}{
		{"s", true, false, "4 2 Enter s"},
		{"a", true, false, "4 2 Enter a"},
		{"s", false, true, "s 4 2 Enter"},
		{"s", true, true, "4 2 Enter s"},
		{"a", true, true, "a 4 2 Enter"},
		{"v", true, true, "4 2 v Enter"},
	} {
		chord := ui.Event{Kind: ui.KeyPress, Key: c.chord, Ctrl: true}
		if c.chord == "v" {
			chord.Kind = ui.Paste
		}
		var keys []string
		for _, e := range orderKeys([]ui.Event{chord}, "42", []ui.Event{{Kind: ui.KeyPress, Key: "Enter"}}, c.wentDown, c.wentUp) {
			keys = append(keys, e.Key)
		}
		if got := strings.Join(keys, " "); got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}
