package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// notices returns the licences of all that is built into some packages.
func notices(t target, packages ...string) ([]byte, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}{{end}}{{end}}`
	listed, err := goFor(t, append([]string{"list", "-deps", "-f", format}, packages...)...)
	if err != nil {
		return nil, err
	}
	root, err := goFor(t, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	sources := slices.Compact(slices.Sorted(strings.FieldsFuncSeq(listed, func(r rune) bool { return r == '\n' })))
	sources = append(sources, "Go|"+strings.TrimSpace(root), "Inter|assets/fonts")

	text := []byte("Ringscope includes the following, each under its own licence.\n")
	for _, source := range sources {
		name, folder, _ := strings.Cut(source, "|")
		licences, err := licencesIn(folder)
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n%s\n%s\n\n%s", name, strings.Repeat("=", len(name)), licences)
	}
	return text, nil
}

func licencesIn(folder string) ([]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, entry := range entries {
		stem, _, _ := strings.Cut(strings.ToUpper(entry.Name()), ".")
		if slices.Contains([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE", "OFL"}, stem) {
			content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = append(append(text, content...), '\n')
		}
	}
	if text == nil {
		return nil, fmt.Errorf("%s has no licence file", folder)
	}
	return text, nil
}
