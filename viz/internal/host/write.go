package host

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// maxLinks is how many symbolic links Linux follows in a path.
const maxLinks = 40

// WriteFile writes through symbolic links, and into pipes and devices. A regular file is replaced
// whole or not at all. It keeps its mode, and a new file's mode follows the umask.
func WriteFile(path string, content []byte) error {
	err := writeFile(path, content)
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.Err // its path may be the temporary file's
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return nil
}

func writeFile(path string, content []byte) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	if old == nil {
		return replace(target, content, nil)
	}
	// Opening /dev/stdout again would lose its position in a file that the shell opened.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && isDescriptor(target) && os.SameFile(old, info) {
			_, err = stream.Write(content)
			return err
		}
	}
	// This also refuses a file that is read-only, which a rename would replace.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() || isDescriptor(target) {
		_, err = file.Write(content)
		return cmp.Or(err, file.Close())
	}
	if err := file.Close(); err != nil {
		return err
	}
	return replace(target, content, old)
}

// isDescriptor reports whether a path names a file that some process has open.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

// followLinks returns the path that a chain of links ends at. Unlike with filepath.EvalSymlinks, no file need be there yet.
func followLinks(path string) (string, error) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		if info, _ := os.Lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 || isDescriptor(path) {
			return path, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path // Join would resolve .. before the links
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// replace writes a temporary file and renames it to path. old is the file there, or nil.
func replace(path string, content []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	// os.CreateTemp would ignore the umask.
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".ringscope-%x", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_, err = file.Write(content)
	if err == nil && old != nil {
		err = file.Chmod(mode)
	}
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(temporary, path)
}
