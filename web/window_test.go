//go:build !js

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var (
	binaryFolder string
	builtBinary  = sync.OnceValue(func() error {
		output, err := exec.Command("go", "build", "-o", binaryFolder, "ringscope").CombinedOutput()
		if err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
		return nil
	})
)

func TestMain(m *testing.M) {
	var err error
	if binaryFolder, err = os.MkdirTemp("", "ringscope-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryFolder)
	m.Run()
	stopSharedChromium()
}

// needPrograms skips a test that builds and runs the app: under -short, or if a program is missing.
func needPrograms(t testing.TB, programs ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs the app")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not installed")
		}
	}
}

// nativeBinary returns the path of the desktop build.
func nativeBinary(t testing.TB) string {
	t.Helper()
	needPrograms(t, "go")
	if err := builtBinary(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(binaryFolder, "ringscope")
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}

// background starts a program that ends with the test.
func background(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM) // a shell's background jobs ignore an interrupt
		_ = command.Wait()
	})
}

// startDisplay starts Xvfb, and returns a function that makes commands for it.
func startDisplay(t *testing.T) func(name string, args ...string) *exec.Cmd {
	needPrograms(t, "Xvfb", "xdotool", "import")
	// Not t.TempDir, which fails the test if a browser's last child process still writes there.
	folder, err := os.MkdirTemp("", "ringscope-display")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp")
	announced, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	background(t, server)
	number, err := bufio.NewReader(announced).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return func(name string, args ...string) *exec.Cmd {
		command := exec.Command(name, args...)
		command.Dir = folder
		command.Env = append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(number), "XDG_CONFIG_HOME="+folder)
		return command
	}
}

// This test is not parallel: beside a browser, frames are so slow that a picture seems to be at rest.
func TestWindowDrawsTakesInputAndSaves(t *testing.T) {
	command := startDisplay(t)
	run := func(name string, args ...string) []byte {
		t.Helper()
		output, err := command(name, args...).Output()
		if err != nil {
			t.Fatalf("%s %v: %v", name, args, err)
		}
		return output
	}
	app := command(nativeBinary(t), "--n", "5", "--k", "3")
	app.Stderr = os.Stderr
	background(t, app)
	var window string
	eventually(t, "the window opens", func() bool {
		found, _ := command("xdotool", "search", "--onlyvisible", "--name", "^Ringscope$").Output()
		window = strings.TrimSpace(string(found))
		return window != ""
	})
	eventually(t, "the window is drawn", func() bool { return colorsIn(t, run("import", "-window", "root", "png:-")) > 500 })

	// The keys of one frame reach the app in no order, so each must show before the next is sent.
	pixels := func() []byte { return run("import", "-window", "root", "ppm:-") }
	press := func(key string) {
		t.Helper()
		var before []byte
		eventually(t, "the picture stops changing", func() bool {
			previous := before
			before = pixels()
			return bytes.Equal(previous, before)
		})
		run("xdotool", "key", key)
		eventually(t, key+" changes the picture", func() bool { return !bytes.Equal(pixels(), before) })
	}

	// Add a server, re-roll, and save through the file picker.
	run("xdotool", "windowfocus", "--sync", window)
	press("a")
	press("r")
	press("ctrl+s")
	saved := filepath.Join(app.Dir, "scenario.ringscope.json")
	eventually(t, "the scenario is saved", func() bool {
		run("xdotool", "key", "Return")
		_, err := os.Stat(saved)
		return err == nil
	})
	content, _ := os.ReadFile(saved)
	for _, want := range []string{`"n": 6`, `"k": 3`, `"seed": "1"`} {
		if !strings.Contains(string(content), want) {
			t.Errorf("the saved scenario lacks %s:\n%s", want, content)
		}
	}
}

func TestWithoutADisplayTheCommandSaysWhatToDo(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can be without a display")
	}
	command := exec.Command(nativeBinary(t))
	command.Env = []string{}
	output, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 2 {
		t.Errorf("it ended with %v, want status 2", err)
	}
	for _, want := range []string{"no display", "./build.sh serve", "ringscope stats"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("it said %q, without %q", output, want)
		}
	}
}
