// Command release writes a version's packages to dist: the static site, a
// desktop archive for each target, and their checksums.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ringscope/web/internal/site"
)

const noticesName = "THIRD-PARTY-NOTICES.txt"

type target struct{ os, arch string }

var desktops = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	if err := release(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(args []string) error {
	if len(args) != 1 || args[0] == "" || strings.ContainsAny(args[0], `/\ '"`) {
		return errors.New("give one version, without spaces, quotes or slashes")
	}
	version, packages := args[0], map[string][]byte{}
	web, err := site.Build()
	if err != nil {
		return err
	}
	if web[noticesName], err = notices(target{"js", "wasm"}, "./web/app", "./viz/worker/..."); err != nil {
		return err
	}
	name := "ringscope_" + version + "_web"
	if packages[name+".zip"], err = zipOf(name, web); err != nil {
		return err
	}
	for _, t := range desktops {
		fmt.Println("Building for", t.os, t.arch)
		file, content, err := desktopArchive(t, version)
		if err != nil {
			return err
		}
		packages[file] = content
	}

	var sums []byte
	for _, file := range slices.Sorted(maps.Keys(packages)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packages[file]), file)
	}
	packages["ringscope_"+version+"_checksums.txt"] = sums
	if err := os.MkdirAll("dist", 0o755); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(packages)) {
		if err := os.WriteFile(filepath.Join("dist", file), packages[file], 0o644); err != nil {
			return err
		}
		fmt.Println("Wrote", filepath.Join("dist", file))
	}
	return nil
}

// goFor runs the go command for a target, and returns what it prints.
func goFor(t target, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return string(output), err
}

func desktopArchive(t target, version string) (name string, content []byte, err error) {
	folder, err := os.MkdirTemp("", "ringscope-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(folder)
	if _, err := goFor(t, "build", "-trimpath", "-ldflags=-s -w -X ringscope/viz/cli.release="+version, "-o", folder+"/", "."); err != nil {
		return "", nil, err
	}
	program, suffix, pack := "ringscope", ".tar.gz", tarOf
	if t.os == "windows" {
		program, suffix, pack = "ringscope.exe", ".zip", zipOf
	}
	files := map[string][]byte{}
	if files[program], err = os.ReadFile(filepath.Join(folder, program)); err != nil {
		return "", nil, err
	}
	if files[noticesName], err = notices(t, "."); err != nil {
		return "", nil, err
	}
	if err := addManual(files); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("ringscope_%s_%s_%s", version, t.os, t.arch)
	content, err = pack(name, files)
	return name + suffix, content, err
}

// addManual adds the manual to files, with the picture and the example fleets that it refers to.
func addManual(files map[string][]byte) (err error) {
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/images/*", "assets/fleets/*"} {
		names, _ := filepath.Glob(pattern) // the patterns are valid
		for _, name := range names {
			if files[filepath.ToSlash(name)], err = os.ReadFile(name); err != nil {
				return err
			}
		}
	}
	return nil
}
