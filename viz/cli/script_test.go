package cli_test

import (
	"cmp"
	"compress/flate"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ringscope/assets"
	"ringscope/viz/cli"
)

var update = flag.Bool("update", false, "record the output of the scripts in testdata/script again")

// TestMain lets the test binary run as ringscope. In place of opening a window, it prints the window's link.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ringscope": func() {
		os.Exit(cli.Main(func(link, baseURL string) error {
			_, err := fmt.Println("window:", baseURL+link)
			return err
		}))
	}})
}

// TestScripts compares what the commands print with what is recorded in
// testdata/script. After a change that is meant to alter it, run this and read the diff:
//
//	go test ./viz/cli -run TestScripts -update
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"record": record},
		Setup: func(env *testscript.Env) error {
			for _, example := range assets.Examples {
				if err := os.WriteFile(filepath.Join(env.WorkDir, example.File), []byte(example.Text), 0o644); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

// record is the script command
//
//	record [-head=N] ARGUMENTS...
//
// It runs ringscope, and adds the arguments, the output and any exit status
// but 0 to the file "transcript". With -head, standard output past the first N
// lines is kept only as a checksum.
func record(ts *testscript.TestScript, negated bool, args []string) {
	if negated {
		ts.Fatalf("record cannot be negated: the transcript holds the exit status")
	}
	head := -1
	if len(args) > 0 && strings.HasPrefix(args[0], "-head=") {
		var err error
		head, err = strconv.Atoi(strings.TrimPrefix(args[0], "-head="))
		ts.Check(err)
		args = args[1:]
	}
	var exit *exec.ExitError
	if err := ts.Exec("ringscope", args...); !errors.As(err, &exit) {
		ts.Check(err)
	}

	entry := strings.TrimSpace("$ ringscope "+strings.Join(args, " ")) + "\n" + firstLines(normalize(ts.ReadFile("stdout")), head)
	for line := range strings.Lines(normalize(ts.ReadFile("stderr"))) {
		entry += "[stderr] " + line
	}
	if exit != nil {
		entry += fmt.Sprintf("[exit status %d]\n", exit.ExitCode())
	}
	transcript, err := os.OpenFile(ts.MkAbs("transcript"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	ts.Check(err)
	_, err = transcript.WriteString(entry + "\n")
	ts.Check(cmp.Or(err, transcript.Close()))
}

// firstLines keeps all of the text if n is negative.
func firstLines(text string, n int) string {
	lines := strings.SplitAfter(text, "\n")
	if n < 0 || len(lines) <= n+1 {
		return text
	}
	return strings.Join(lines[:n], "") + checksum(strings.Join(lines[n:], "")) + "\n"
}

func checksum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("[%d bytes, sha256 %x]", len(text), sum[:6])
}

var (
	systemList   = regexp.MustCompile(`(?s)([Oo]ne of) ideal,.*?(, not |implies\.)`)
	embeddedFont = regexp.MustCompile(`base64,[\w+/=]+`)
	deflatedKey  = regexp.MustCompile(`\b(fleet|lesson-file)=[\w-]{8,}`)
	longFraction = regexp.MustCompile(`\d+\.\d{11,}`)
	jsonListItem = regexp.MustCompile(`\{(\n {6,}".*)+\n +\}`)
)

// normalize shortens the output, and takes out what may differ without a change in behavior.
func normalize(text string) string {
	// The list grows with each new system. help.txtar checks it by a pattern.
	text = systemList.ReplaceAllString(text, "$1 [the systems]$2")
	text = embeddedFont.ReplaceAllStringFunc(text, checksum)
	// Versions of Go may compress the same text differently.
	text = deflatedKey.ReplaceAllStringFunc(text, func(pair string) string {
		key, value, _ := strings.Cut(pair, "=")
		plain, err := io.ReadAll(flate.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(value))))
		if err != nil {
			return pair
		}
		return key + "=" + checksum(string(plain))
	})
	// The last digits depend on the processor and on the order of a sum.
	text = longFraction.ReplaceAllStringFunc(text, func(digits string) string {
		number, _ := strconv.ParseFloat(digits, 64) // the pattern matches only numbers
		return strconv.FormatFloat(number, 'g', 9, 64)
	})
	return jsonListItem.ReplaceAllStringFunc(text, func(item string) string { return strings.Join(strings.Fields(item), " ") })
}
