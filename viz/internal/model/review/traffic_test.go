package review

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"ringscope/viz/internal/model/fleet"
)

// trafficFile has so many keys, each on a line of a layout that takes its number.
func trafficFile(keys int, layout string) string {
	var file []byte
	for i := range keys {
		file = fmt.Appendf(file, layout, i)
	}
	return string(file)
}

func replay(t testing.TB, s *Subject, file string) *Traffic {
	return must(s.Replay(t.Context(), must(ReadKeys(t.Context(), strings.NewReader(file), int64(len(file)), quiet)), quiet))
}

func TestEvenKeysShowTheRingsImbalance(t *testing.T) {
	s := subjectOf(t, ringOf("n=50&k=4"))
	traffic := replay(t, s, trafficFile(100_000, "/item/%d\n"))
	near(t, "the imbalance in all", traffic.CV, s.stats.CV, 0.01)
	near(t, "the keys' part", traffic.KeysCV, traffic.PredictedKeysCV, 0.3*traffic.PredictedKeysCV)
	near(t, "its prediction", traffic.PredictedKeysCV, 0.022, 0.001) // √((N−1)/keys)
	if !strings.HasPrefix(traffic.Summary(), "The ring") {
		t.Error(traffic.Summary())
	}
}

func TestAHotKeyIsToldFromTheRing(t *testing.T) {
	s := subjectOf(t, ringOf("n=10&k=10000"))
	traffic := replay(t, s, "/hot,25000\n"+trafficFile(50_000, "/item/%d,1\n")+"/hot,25000\n")
	hot, busiest := traffic.Hottest[0], traffic.Busiest[0]
	if traffic.Keys != 50_001 || traffic.Requests != 100_000 || hot.Key != "/hot" || hot.Share != 0.5 || hot.Server != busiest.Server {
		t.Errorf("%s; the hottest is %v and the busiest %v", traffic.Size(), hot, busiest)
	}
	// One server has half of all and a tenth of the rest, and nine have a twentieth each.
	near(t, "the busiest load", busiest.Load, 5.5, 0.05)
	near(t, "its ring load", busiest.RingLoad, 1, 0.03)
	near(t, "the keys' part", traffic.KeysCV, 1.5, 0.02)
	near(t, "the ring's part", traffic.RingCV, 0.01, 0.005)
	if !strings.HasPrefix(traffic.Summary(), "Hot keys") {
		t.Error(traffic.Summary())
	}
}

func TestAPartialKeyHashIsTheRingsFault(t *testing.T) {
	traffic := replay(t, subjectOf(t, example("twemproxy-crc32.yml")), trafficFile(1000, "user:%d\n"))
	near(t, "the keys' part", traffic.KeysCV, 0, 1e-9)
	near(t, "the ring's part", traffic.RingCV, traffic.CV, 1e-9)
}

func TestBadTraffic(t *testing.T) {
	for file, want := range map[string]string{
		"":                   "no keys",
		"a,0\nb,0\n":         "every count is zero",
		"a,1e308\nb,1e308\n": "too large",
		"a,1\nb,2\nc,-1\n":   "line 3",
	} {
		if _, err := ReadKeys(t.Context(), strings.NewReader(file), 0, quiet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ReadKeys(ctx, strings.NewReader(trafficFile(2*keysPerReport, "k%d\n")), 0, quiet); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled reading gives %v", err)
	}
}

// BenchmarkMillionKeys reads a million distinct keys and sends them round a ring of 2,048 servers.
func BenchmarkMillionKeys(b *testing.B) {
	s := subjectOf(b, ringOf("system=nginx&n=2048"))
	for _, form := range []struct{ name, layout string }{{"bare", "/video/%d/segment.ts\n"}, {"counted", "/video/%d/segment.ts,12\n"}} {
		file := trafficFile(1_000_000, form.layout)
		b.Run(form.name+"/lines-only", func(b *testing.B) {
			for b.Loop() {
				_ = fleet.ScanKeys(strings.NewReader(file), func(string) error { return nil })
			}
		})
		b.Run(form.name+"/replay", func(b *testing.B) {
			for b.Loop() {
				replay(b, s, file)
			}
		})
	}
}

func TestTrafficSize(t *testing.T) {
	for requests, want := range map[float64]string{1: "1 key, 1 request", 0.5: "1 key, 0.5 requests", 1250: "1 key, 1,250 requests"} {
		if got := (&Traffic{Keys: 1, Requests: requests}).Size(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
