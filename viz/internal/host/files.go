package host

import (
	"io"
	"io/fs"
	"os"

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
