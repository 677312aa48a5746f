package rollout

import (
	"fmt"
	"strconv"
	"strings"
)

// The text form uses only characters that no URL encoder escapes.
const (
	stageSeparator = "~"
	fieldSeparator = "_"
	siteSeparator  = "."
	noneText       = "none"
	allText        = "all"
)

// String returns the stages as ParsePlan reads them, such as "1-4.7_50p_30s~all_100p_30s".
func (p Plan) String() string {
	var parts []string
	for _, s := range p.Stages() {
		parts = append(parts, fmt.Sprintf("%v_%dp_%ds", s.Sites, s.Share, s.Hold))
	}
	return joinOrNone(parts, stageSeparator)
}

// String returns "all", "none", or numbers and ranges from 1, such as "1-4.7".
func (s Sites) String() string {
	if s == AllSites {
		return allText
	}
	var parts []string
	for site := 0; site < MaxSites; site++ {
		if !s.Has(site) {
			continue
		}
		part := strconv.Itoa(site + 1)
		if s.Has(site + 1) {
			for s.Has(site + 1) {
				site++
			}
			part += "-" + strconv.Itoa(site+1)
		}
		parts = append(parts, part)
	}
	return joinOrNone(parts, siteSeparator)
}

func joinOrNone(parts []string, separator string) string {
	if len(parts) == 0 {
		return noneText
	}
	return strings.Join(parts, separator)
}

// ParsePlan reads the text form of a plan's stages.
func ParsePlan(text string) (Plan, error) {
	if text == noneText {
		return Plan{}, nil
	}
	if n := strings.Count(text, stageSeparator) + 1; n > MaxStages {
		return Plan{}, fmt.Errorf("a plan has at most %d stages, not %d", MaxStages, n)
	}
	var stages []Stage
	for i, part := range strings.Split(text, stageSeparator) {
		stage, err := parseStage(part)
		if err != nil {
			return Plan{}, fmt.Errorf("stage %d: %w", i+1, err)
		}
		stages = append(stages, stage)
	}
	return NewPlan(stages...)
}

func parseStage(text string) (s Stage, err error) {
	fields := strings.SplitN(text, fieldSeparator, 4)
	if len(fields) != 3 {
		return s, fmt.Errorf("%.40q is not data centers, share and hold, as in 1-4_50p_30s", text)
	}
	if s.Sites, err = ParseSites(fields[0]); err != nil {
		return s, err
	}
	if s.Share, err = parseNumber("traffic share", fields[1], "p", 0, Buckets); err != nil {
		return s, err
	}
	s.Hold, err = parseNumber("hold in seconds", fields[2], "s", 1, MaxSeconds)
	return s, err
}

// ParseSites is the inverse of Sites.String.
func ParseSites(text string) (Sites, error) { return ParseSitesAmong(text, MaxSites) }

// ParseSitesAmong is ParseSites where only the first total data centers exist.
func ParseSitesAmong(text string, total int) (Sites, error) {
	switch text {
	case allText:
		return AllSites, nil
	case noneText:
		return 0, nil
	}
	var sites Sites
	for part := range strings.SplitSeq(text, siteSeparator) {
		from, to, isRange := strings.Cut(part, "-")
		first, err := parseNumber("data center", from, "", 1, total)
		if err != nil {
			return 0, err
		}
		last := first
		if isRange {
			if last, err = parseNumber("end of the data center range", to, "", first, total); err != nil {
				return 0, err
			}
		}
		sites |= FirstSites(last) &^ FirstSites(first-1)
	}
	return sites, nil
}

func parseNumber(name, text, unit string, low, high int) (int, error) {
	digits, hasUnit := strings.CutSuffix(text, unit)
	n, err := strconv.Atoi(digits)
	if err != nil || !hasUnit {
		return 0, fmt.Errorf("%s is %.40q; want a whole number from %d%s to %d%s", name, text, low, unit, high, unit)
	}
	return n, inRange(name, n, low, high)
}
