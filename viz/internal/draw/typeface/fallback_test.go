package typeface

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ringscope/assets/fonts"
)

const (
	family = "👨‍👩‍👧"
	flag   = "🇯🇵"
	keycap = "1\uFE0F\u20E3"
)

// fakeFonts makes each cluster 1 em wide, and each join between two clusters half an em more.
type fakeFonts struct {
	measured []string
	ink      color.NRGBA
}

func (f *fakeFonts) advance(text string) float64 {
	f.measured = append(f.measured, text)
	return 1.5*float64(len(slices.Collect(Clusters(text)))) - 0.5
}

func (f *fakeFonts) draw(dst *image.NRGBA, _ string, _ float64) {
	dst.SetNRGBA(2, -9, f.ink)
	dst.SetNRGBA(7, 1, f.ink)
}

func TestRunsKeepClustersAndShapedPhrasesWhole(t *testing.T) {
	face := load(fonts.Regular, &fakeFonts{})
	for text, want := range map[string]string{
		"Zoë Ωμέγα ключ\t":   "Zoë Ωμέγα ключ\t",
		"db-東京:1":            "db-[東][京]:1",
		family + flag + flag: "[" + family + "][" + flag + "][" + flag + "]",
		"a" + keycap + "2":   "a[" + keycap + "]2",
		"Jose\u0301!":        "Jos[e\u0301]!",
		"key محمد علي, on A": "key [محمد علي], on A",
		"דוד-לוי🙂दीपा":       "[דוד-לוי][🙂][दीपा]",
	} {
		got := ""
		for run, fromFallback := range face.Runs(text) {
			if fromFallback {
				run = "[" + run + "]"
			}
			got += run
		}
		if got != want {
			t.Errorf("%q has the runs %q, want %q", text, got, want)
		}
	}
}

func TestTheFallbackMeasuresEachClusterOnce(t *testing.T) {
	others := &fakeFonts{}
	face := load(fonts.Regular, others)
	for _, size := range []float64{12, 14, 30} {
		if got, want := face.Width("AV東"+family+"東", size), face.Width("AV", size)+3*size; math.Abs(got-want) > 1e-9 {
			t.Errorf("the width at %g px is %g, want %g", size, got, want)
		}
		face.Width(family+" x", size)
	}
	if !slices.Equal(others.measured, []string{"東", family}) {
		t.Errorf("measured %q", others.measured)
	}
}

func TestFittingAndWrappingKeepClustersWholeAndStayInside(t *testing.T) {
	for _, face := range []*Face{load(fonts.Regular, &fakeFonts{}), load(fonts.Regular, nil)} {
		for _, text := range []string{
			strings.Repeat(family+flag+"e\u0301東"+keycap, 4), strings.Repeat("محمد علي ", 6), strings.Repeat("ש", 2*maxRunClusters+1),
		} {
			whole := append(slices.Collect(Clusters(text)), "…")
			for width := 0.0; width < 300; width += 3 {
				lines := face.Wrap(text, 14, width)
				if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(text, " ", "") {
					t.Fatalf("at %g px, wrapping gives %q", width, lines)
				}
				for _, line := range append(lines, face.Fit(text, 14, width)) {
					clusters := slices.Collect(Clusters(line))
					broken := slices.ContainsFunc(clusters, func(c string) bool { return !slices.Contains(whole, c) })
					if broken || !utf8.ValidString(line) || len(clusters) > 1 && face.Width(line, 14) > width+1e-6 {
						t.Fatalf("at %g px: %q is %g px wide", width, line, face.Width(line, 14))
					}
				}
			}
		}
	}
}

func TestOnlyARunWithItsOwnColorsIsColored(t *testing.T) {
	for ink, want := range map[color.NRGBA]bool{{0, 0, 0, 255}: false, {2, 1, 0, 255}: false, {255, 0, 0, 2}: false, {250, 200, 0, 255}: true} {
		picture, colored := load(fonts.Regular, &fakeFonts{ink: ink}).RasterizeRun("🙂", 14)
		if colored != want || picture.Rect != image.Rect(2, -9, 8, 2) {
			t.Errorf("ink %v: colored is %v, and the bounds are %v", ink, colored, picture.Rect)
		}
	}
}
