//go:build !js

package host

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"
)

func TestASaveReplacesTheFileWholeOrNotAtAll(t *testing.T) {
	folder := t.TempDir()
	path, blocked := filepath.Join(folder, "a.json"), filepath.Join(folder, "a folder")
	if err := os.MkdirAll(filepath.Join(blocked, "inside"), 0o755); err != nil {
		t.Fatal(err)
	}
	d := NewDesktop("", nil)
	d.Save(path, []byte("the first, longer content"))
	d.Save(path, []byte("second"))
	d.Save(blocked, []byte("third"))
	if n := d.Poll(); len(n) != 3 || n[1].Kind != Saved || n[2].Kind != Failed {
		t.Errorf("the notices are %+v", n)
	}
	content, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(folder); string(content) != "second" || len(left) != 2 {
		t.Errorf("the file holds %q, and the folder %v", content, left)
	}
}

func TestADroppedFileIsRead(t *testing.T) {
	d := NewDesktop("", nil)
	d.Drop(fstest.MapFS{"fleet.txt": {Data: []byte("a 1")}})
	var notices []Notice
	for ; notices == nil; time.Sleep(time.Millisecond) {
		notices = d.Poll()
	}
	if want := (Notice{Kind: Opened, Name: "fleet.txt", Text: "a 1"}); notices[0] != want {
		t.Errorf("got %+v", notices)
	}
}
