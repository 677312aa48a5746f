//go:build !js

package viz

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// dependencies returns all that each package of a pattern imports, directly or not.
func dependencies(t *testing.T, goos, goarch string, patterns ...string) map[string][]string {
	list := exec.Command("go", append([]string{"list", "-f", `{{.ImportPath}} {{join .Deps " "}}`}, patterns...)...)
	list.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		all[words[0]] = words[1:]
	}
	return all
}

func forbid(t *testing.T, name string, imports []string, prefixes ...string) {
	for _, prefix := range prefixes {
		if i := slices.IndexFunc(imports, func(path string) bool { return strings.HasPrefix(path, prefix) }); i >= 0 {
			t.Errorf("%s depends on %s", name, imports[i])
		}
	}
}

func TestOnlyVizAndPaintNeedADisplay(t *testing.T) {
	for _, target := range [][2]string{{"linux", "amd64"}, {"js", "wasm"}} {
		for name, imports := range dependencies(t, target[0], target[1], "ringscope/ring/...", "ringscope/viz/...") {
			if name != "ringscope/viz" && name != "ringscope/viz/internal/draw/paint" {
				forbid(t, name, imports, "github.com/hajimehoshi/ebiten")
			}
			if strings.HasPrefix(name, "ringscope/ring") {
				forbid(t, name, imports, "ringscope/viz")
			}
		}
	}
}

func TestTheFirstDownloadHasNoLargeLibraries(t *testing.T) {
	for name, imports := range dependencies(t, "js", "wasm", "ringscope/web/app") {
		forbid(t, name, imports, "go.yaml.in", "github.com/tufanbarisyildirim", "github.com/alecthomas", "html/template", "net/http")
	}
}
