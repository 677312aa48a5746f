package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"testing/fstest"
	"time"

	"ringscope/web/internal/site"
)

// folderOf returns files inside a folder, with the program executable.
func folderOf(folder string, files map[string][]byte) fs.FS {
	now := time.Now()
	tree := fstest.MapFS{folder: {Mode: fs.ModeDir | 0o755, ModTime: now}}
	for name, content := range files {
		file := &fstest.MapFile{Data: content, Mode: 0o644, ModTime: now}
		if name == "ringscope" {
			file.Mode = 0o755
		}
		tree[folder+"/"+name] = file
		// A folder that MapFS made up would be read-only once unpacked.
		for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
			tree[folder+"/"+parent] = tree[folder]
		}
	}
	return tree
}

func zipOf(folder string, files map[string][]byte) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	err := cmp.Or(w.AddFS(folderOf(folder, files)), w.Close())
	return archive.Bytes(), err
}

func tarOf(folder string, files map[string][]byte) ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	err := cmp.Or(w.AddFS(folderOf(folder, files)), w.Close())
	return site.Gzip(archive.Bytes()), err
}
