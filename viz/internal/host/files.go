package host

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"

	"ringscope/viz/internal/model/fleet"
)

// ReadFile returns the content of a fleet or scenario file that is within the size limit.
func ReadFile(path string) (string, error) { return readLimited(os.Open, path, fleet.MaxFileBytes) }

func readLimited[F fs.File](open func(string) (F, error), path string, limitBytes int) (string, error) {
	file, err := open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if err := checkSize(info.Name(), info.Size(), limitBytes); err != nil {
		return "", err
	}
	// A pipe has no size; reading one extra byte lets the caller see that it is too long.
	content, err := io.ReadAll(io.LimitReader(file, int64(limitBytes)+1))
	return string(content), err
}

// WriteFile writes a temporary file and renames it to path, so that path is never half written.
func WriteFile(path string, content []byte) error {
	_, missing := os.Stat(path)
	if err := atomic.WriteFile(path, bytes.NewReader(content)); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	if missing != nil {
		return os.Chmod(path, 0o644) // temporary files are created private
	}
	return nil
}
