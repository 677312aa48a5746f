//go:build unix

package host

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func wantFile(t *testing.T, path, want string, mode fs.FileMode) {
	t.Helper()
	content, readErr := os.ReadFile(path)
	info, err := os.Lstat(path)
	if must(t, readErr, err); string(content) != want || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, content, info.Mode(), want, mode)
	}
}

func TestANewFileFollowsTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	must(t, WriteFile("a", []byte("new")))
	wantFile(t, "a", "new", 0o640)
	must(t, os.Chmod("a", 0o766), WriteFile("a", []byte("b")))
	wantFile(t, "a", "b", 0o766)
}

func TestWriteFileWritesThroughLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	must(t, os.Mkdir("in", 0o755), os.Symlink("../target", "in/link"), os.Symlink("in/link", "link"), os.Symlink("loop", "loop"))
	for _, content := range []string{"while there is no target", "again"} {
		must(t, WriteFile("link", []byte(content)))
		wantFile(t, "target", content, 0o644)
	}
	if WriteFile("loop", nil) == nil {
		t.Error("a loop of links was written")
	}
}

func TestWriteFileWritesIntoAPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	pipe, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err, WriteFile("pipe", []byte("text")))
	content, err := io.ReadAll(pipe)
	if must(t, err, pipe.Close()); string(content) != "text" {
		t.Errorf("the pipe gave %q", content)
	}
}

func TestWriteFileAddsToAnOpenDescriptor(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(t, err)
	_, err = log.WriteString("before ")
	must(t, err, WriteFile(fmt.Sprint("/dev/fd/", log.Fd()), []byte("after")), log.Close())
	wantFile(t, "log", "before after", 0o600)
}
