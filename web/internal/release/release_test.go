package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTheArchiveRunsOutsideTheCheckout(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this test unpacks a tar file")
	}
	if testing.Short() {
		t.Skip("builds and runs the app")
	}
	t.Chdir("../../..")
	name, content, err := desktopArchive(target{runtime.GOOS, runtime.GOARCH}, "1.2.3")
	if want := "ringscope_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"; err != nil || name != want {
		t.Fatalf("got %s, %v", name, err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	folder, archive := t.TempDir(), tar.NewReader(unzipped)
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		if file, _ := io.ReadAll(archive); header.Typeflag == tar.TypeReg {
			if err := os.WriteFile(filepath.Join(folder, filepath.Base(header.Name)), file, header.FileInfo().Mode()); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Chdir(folder)
	for args, want := range map[string]string{"--version": "ringscope 1.2.3\n", "stats --n 3": "of 480 points"} {
		if output, err := exec.Command("./ringscope", strings.Fields(args)...).Output(); !strings.Contains(string(output), want) {
			t.Errorf("%s gave %q, %v", args, output, err)
		}
	}
	text, _ := os.ReadFile(noticesName)
	for _, want := range []string{"hajimehoshi/ebiten", "Apache License", "cespare/xxhash", "OPEN FONT LICENSE", "The Go Authors"} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the notices lack %q", want)
		}
	}
}
