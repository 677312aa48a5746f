package typeface

import (
	"strings"
	"testing"
)

func TestWrappingLosesNothingAndKeepsUnitsWithTheirNumbers(t *testing.T) {
	const text = "The busiest is cache-frankfurt-rack1-node05.internal.example.net:11211, and the ring takes 30.7 kB."
	face := Of(false)
	for width := 60.0; width < 400; width++ {
		lines := face.Wrap(text, 14, width)
		if got := strings.Join(lines, ""); strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Fatalf("at %g px: %q", width, lines)
		}
		for _, line := range lines {
			if face.Width(line, 14) > width+1e-6 || strings.HasPrefix(line, "kB") {
				t.Fatalf("at %g px: %q", width, lines)
			}
		}
	}
}
