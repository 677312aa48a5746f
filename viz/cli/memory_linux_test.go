package cli

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// BenchmarkLargeInputs reports the peak resident memory of a whole command. TestMain puts it on the path.
func BenchmarkLargeInputs(b *testing.B) {
	const endpoint = `{"endpoint":{"address":{"socket_address":{"address":"10.%d.%d.1","port_value":80}}}},`
	b.Run("ten-million-keys", func(b *testing.B) {
		keys := largeFile(b, "", 10_000_000, func(i int) string { return fmt.Sprintf("/video/%d/segment.ts\n", i) }, "")
		reportPeak(b, "report", "--system", "nginx", "--n", "100", "--keys", keys, "--format", "json")
	})
	b.Run("envoy-65000-endpoints", func(b *testing.B) {
		cluster := largeFile(b, `{"name":"c","lb_policy":"RING_HASH","load_assignment":{"endpoints":[{"lb_endpoints":[`, 64_999,
			func(i int) string { return fmt.Sprintf(endpoint, i/256, i%256) },
			`{"endpoint":{"address":{"socket_address":{"address":"10.255.0.1","port_value":80}}}}]}]}}`)
		reportPeak(b, "stats", cluster)
	})
}

// largeFile writes a file piece by piece, since a child process starts with the peak memory of its parent.
func largeFile(b *testing.B, start string, pieces int, piece func(i int) string, end string) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "input"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	out := bufio.NewWriter(file)
	fmt.Fprint(out, start)
	for i := range pieces {
		fmt.Fprint(out, piece(i))
	}
	fmt.Fprint(out, end)
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

func reportPeak(b *testing.B, args ...string) {
	var peakKiB float64
	for b.Loop() {
		process := exec.CommandContext(b.Context(), "ringscope", args...)
		if output, err := process.CombinedOutput(); err != nil {
			b.Fatalf("%v: %.300s", err, output)
		}
		peakKiB = max(peakKiB, float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
	}
	b.ReportMetric(peakKiB*1024/1e6, "peak-MB")
}
