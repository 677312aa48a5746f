package cli

import (
	"fmt"
	"os"
	"path/filepath"
)

// disk gives the readers the files that a configuration includes.
type disk struct{}

func (disk) Glob(pattern string) ([]string, error) {
	paths, err := filepath.Glob(filepath.FromSlash(pattern))
	for i, path := range paths {
		paths[i] = filepath.ToSlash(path)
	}
	return paths, err
}

// ReadText reads only regular files, since a pipe or a device may never end.
func (disk) ReadText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	return readText(path)
}
