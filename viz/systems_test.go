//go:build !js

package viz

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ringscope/ring"
)

// Code outside package ring asks what a system can do. It may name a system to
// make a ring of it, but never to find out which one it has.
func TestOnlyTheEngineComparesSystemsByName(t *testing.T) {
	names := systemNames(t)
	for _, path := range sourceFiles(t, ".") {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, at := range comparisons(file, names) {
			t.Errorf("%s: a system is compared by name; add what is needed to ring.SystemInfo", files.Position(at))
		}
	}
}

func TestComparisonsByNameAreFound(t *testing.T) {
	names := systemNames(t)
	for code, want := range map[string]int{
		`_ = r.System == ring.Nginx`:                                   1,
		`_ = "modulo" != string(r.System)`:                             1,
		`switch r.System { case ring.Envoy, ring.Ideal: }`:             2,
		`_ = slices.Contains([]ring.System{ring.Ketama}, r.System)`:    1,
		`_ = map[ring.System]int{ring.PingoraV1: 8}[r.System]`:         1,
		`_ = r.WithSystem(ring.Nginx) == r || r.System == from.System`: 0,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func f() { "+code+" }", 0)
		if err != nil || len(comparisons(file, names)) != want {
			t.Errorf("%s should have %d comparisons: %v", code, want, err)
		}
	}
}

func sourceFiles(t *testing.T, folder string) (paths []string) {
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// systemNames returns the two ways to write each system, such as ring.Nginx and "nginx".
func systemNames(t *testing.T) (names []string) {
	constant := regexp.MustCompile(`(\w+) +System = (".+")`)
	for _, path := range sourceFiles(t, "../ring") {
		source, _ := os.ReadFile(path)
		for _, match := range constant.FindAllStringSubmatch(string(source), -1) {
			names = append(names, "ring."+match[1], match[2])
		}
	}
	if len(names) != 2*len(ring.Systems()) {
		t.Fatalf("found only %v", names)
	}
	return names
}

func comparisons(file *ast.File, names []string) (found []token.Pos) {
	check := func(exprs ...ast.Expr) {
		for _, expr := range exprs {
			if slices.Contains(names, types.ExprString(expr)) {
				found = append(found, expr.Pos())
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.EQL || n.Op == token.NEQ {
				check(n.X, n.Y)
			}
		case *ast.CaseClause:
			check(n.List...)
		case *ast.KeyValueExpr:
			check(n.Key)
		case *ast.CallExpr:
			if name := types.ExprString(n.Fun); name == "slices.Contains" || name == "slices.Index" {
				if list, ok := n.Args[0].(*ast.CompositeLit); ok {
					check(list.Elts...)
				}
			}
		}
		return true
	})
	return found
}
