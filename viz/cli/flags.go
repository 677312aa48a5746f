package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/documents"
	"ringscope/viz/internal/fleet"
	"ringscope/viz/internal/fleet/realconf"
	"ringscope/viz/internal/host"
	"ringscope/viz/internal/scenario"
)

// ringFlags are kept as text, so that package scenario checks a flag just as it does a link's key.
type ringFlags struct {
	System      *string `placeholder:"NAME" help:"One of ${systems}. Default: ideal, or what the fleet file implies."`
	N           *string `name:"n" placeholder:"100" help:"How many servers to generate."`
	Weight      *string `placeholder:"1" help:"The weight of every server."`
	Heavy       *string `placeholder:"25" help:"For two tiers: the percentage of servers, from the first, that are heavy."`
	HeavyWeight *string `placeholder:"4" help:"For two tiers: the weight of a heavy server."`
	Fleet       *string `placeholder:"FILE" help:"Read the servers from a list, a spreadsheet or a real configuration."`
	Pool        string  `placeholder:"NAME" help:"Which pool, where the fleet file has several."`
	K           *string `name:"k" placeholder:"160" help:"Points per unit of weight, where the system does not fix it."`
	Bits        *string `placeholder:"32" help:"Ideal ring: the hash width, from 4 to 64."`
	Seed        *string `placeholder:"0" help:"Ideal ring: the seed that places the points."`
	Ties        *string `placeholder:"first|fair" help:"Ideal ring: who wins a shared point."`
	Direction   *string `placeholder:"next|previous" help:"Ideal ring: which point a key goes to."`
	KeyHash     *string `placeholder:"NAME" help:"twemproxy: its hash setting."`
	HashTag     *string `placeholder:"{}" help:"twemproxy: its hash_tag setting."`
	MinRingSize *string `placeholder:"1024" help:"Envoy: minimum_ring_size."`
	MaxRingSize *string `placeholder:"8388608" help:"Envoy: maximum_ring_size."`
}

func systemNames() string {
	var names []string
	for _, info := range ring.Systems() {
		names = append(names, string(info.System))
	}
	return strings.Join(names, ", ")
}

// groupedNumber matches a number as the commands print it: 2,048.
var groupedNumber = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+$`)

func (f ringFlags) settings() scenario.Settings {
	settings := scenario.Settings{}
	for key, value := range map[string]*string{
		"system": f.System, "n": f.N, "weight": f.Weight, "heavy": f.Heavy, "heavy-weight": f.HeavyWeight,
		"k": f.K, "bits": f.Bits, "seed": f.Seed, "ties": f.Ties, "direction": f.Direction,
		"key-hash": f.KeyHash, "hash-tag": f.HashTag, "min-ring-size": f.MinRingSize, "max-ring-size": f.MaxRingSize,
	} {
		if value == nil {
			continue
		}
		if settings[key] = *value; groupedNumber.MatchString(*value) {
			settings[key] = strings.ReplaceAll(*value, ",", "")
		}
	}
	return settings
}

// given reports whether any of the flags was.
func (f ringFlags) given() bool { return f != ringFlags{} }

// apply returns base with the flags applied: first what a fleet file implies, then the rest.
func (f ringFlags) apply(t terminal, base scenario.Ring) (scenario.Ring, error) {
	switch {
	case f.Fleet != nil && f.N != nil:
		return base, errors.New("--n and --fleet cannot both be given: the fleet says how many servers there are")
	case f.Fleet == nil && f.Pool != "":
		return base, errors.New("--pool needs a --fleet to choose from")
	case f.Fleet != nil:
		text, err := readText(*f.Fleet)
		if err != nil {
			return base, err
		}
		if base, err = withFleet(t, base, *f.Fleet, text, f.Pool); err != nil {
			return base, fmt.Errorf("%s: %w", *f.Fleet, err)
		}
	}
	r, err := base.With(f.settings())
	if err != nil {
		return r, err
	}
	return r, r.Check()
}

func readText(path string) (string, error) {
	content, err := host.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := fleet.Decode([]byte(content))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func withFleet(t terminal, base scenario.Ring, path, text, poolName string) (scenario.Ring, error) {
	if scenario.IsFile(text) {
		return base, errors.New("this is a saved scenario: give it without --fleet")
	}
	pools, err := documents.ReadPools(filepath.Base(path), text)
	if err != nil {
		return base, err
	}
	pool, err := realconf.Choose(pools, poolName)
	if err != nil {
		return base, err
	}
	t.noteSource(path, pool.Name)
	for _, note := range pool.Notes {
		fmt.Fprintf(t.err, "ringscope: note: %s: %s\n", path, note)
	}
	settings := scenario.Settings{"fleet": string(scenario.FleetOf(pool.Servers))}
	maps.Copy(settings, pool.Settings)
	return base.WithFile(settings)
}

// sourceFlags say which scenario a command works on.
type sourceFlags struct {
	Ring   ringFlags `embed:"" group:"Ring"`
	Source string    `arg:"" optional:"" name:"file-or-link" help:"A saved scenario, a link or a fleet file to start from."`
}

// scenario returns the file or link's scenario, or the default one, with the ring flags applied.
func (f sourceFlags) scenario(t terminal) (scenario.Scenario, error) {
	s, flags := scenario.Default(), f.Ring
	var err error
	if scenario.IsLink(f.Source) {
		s, err = scenario.ParseLink(f.Source)
	} else if f.Source != "" {
		var text string
		if text, err = readText(f.Source); err != nil {
			return s, err
		}
		switch {
		case scenario.IsFile(text):
			t.noteSource(f.Source, "")
			s, err = scenario.ParseFile(text)
		case flags.Fleet != nil || flags.N != nil:
			err = errors.New("this is a fleet, so neither --fleet nor --n can be given too")
		default:
			s.Ring, err = withFleet(t, s.Ring, f.Source, text, flags.Pool)
			flags.Pool = ""
		}
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", cmp.Or(f.fileName(), "the link"), err)
	}
	s.Ring, err = flags.apply(t, s.Ring)
	return s, err
}

func (f sourceFlags) fileName() string {
	if scenario.IsLink(f.Source) {
		return ""
	}
	return f.Source
}

// linkFlags belong to the commands that make links.
type linkFlags struct {
	BaseURL string `name:"base-url" default:"${baseURL}" placeholder:"URL" help:"Where the page is served; links start with it. Default: ${baseURL}"`
}
