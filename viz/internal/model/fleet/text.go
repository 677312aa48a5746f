package fleet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxKeyLineBytes bounds the memory that streaming a key file takes.
const maxKeyLineBytes = 1 << 20

// CheckSize refuses a file of more than [MaxFileBytes].
func CheckSize(size int) error {
	if size > MaxFileBytes {
		return fmt.Errorf("the file is over the file size limit of %d MB (%d bytes)", MaxFileBytes>>20, MaxFileBytes)
	}
	return nil
}

// Decode turns a file into text: UTF-8, or UTF-16 with a byte order mark.
func Decode(data []byte) (string, error) {
	if err := CheckSize(len(data)); err != nil {
		return "", err
	}
	if err := CheckStart(string(data[:min(len(data), 16)])); err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(text), err
}

// ScanKeys calls visit with each line of r, removing only the line ending and a
// byte order mark. An empty line is the empty key. The first error from visit
// ends the scan and is returned unwrapped.
func ScanKeys(r io.Reader, visit func(key string) error) error {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Split(splitLines())
	lines.Buffer(make([]byte, 64<<10), maxKeyLineBytes)
	line := 1
	for ; lines.Scan(); line++ {
		if err := visit(lines.Text()); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: over the line length limit of %d MB; write one key per line", line, maxKeyLineBytes>>20)
	}
	return lines.Err()
}

// splitLines is bufio.ScanLines for LF, CRLF and CR alike. It ends a line at a
// CR without waiting to see whether an LF follows.
func splitLines() bufio.SplitFunc {
	afterCR := false
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		if afterCR && len(data) > 0 && data[0] == '\n' {
			advance, data = 1, data[1:]
		}
		switch end := bytes.IndexAny(data, "\r\n"); {
		case end >= 0:
			afterCR = data[end] == '\r'
			return advance + end + 1, data[:end], nil
		case atEOF && len(data) > 0:
			return advance + len(data), data, nil
		}
		return 0, nil, nil
	}
}
