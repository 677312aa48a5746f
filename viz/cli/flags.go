package cli

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/scenario"
)

// ringFlags are kept as text, so that package scenario checks a flag just as it does a link's key.
type ringFlags struct {
	System          *string `placeholder:"NAME" help:"One of ${systems}. Default: ideal, or what the fleet file implies."`
	N               *string `name:"n" placeholder:"100" help:"How many servers to generate."`
	Weight          *string `placeholder:"1" help:"The weight of every server."`
	Heavy           *string `placeholder:"25" help:"For two tiers: the percentage of servers, from the first, that are heavy."`
	HeavyWeight     *string `placeholder:"4" help:"For two tiers: the weight of a heavy server."`
	DivideWeights   *string `placeholder:"N" help:"Divide every weight by a factor that they share."`
	MultiplyWeights *string `placeholder:"N" help:"Multiply every weight, for more points where k is fixed."`
	Fleet           *string `placeholder:"FILE" help:"Read the servers from a list, a spreadsheet or a real configuration."`
	Pool            string  `placeholder:"NAME" help:"Which pool, where the fleet file has several."`
	K               *string `name:"k" placeholder:"160" help:"Points per unit of weight, where the system does not fix it."`
	Bits            *string `placeholder:"32" help:"Ideal ring: the hash width, from 4 to 64."`
	Seed            *string `placeholder:"0" help:"Ideal ring: the seed that places the points."`
	Ties            *string `placeholder:"first|fair" help:"Ideal ring: who wins a shared point."`
	Direction       *string `placeholder:"next|previous" help:"Ideal ring: which point a key goes to."`
	KeyHash         *string `placeholder:"NAME" help:"twemproxy: its hash setting."`
	HashTag         *string `placeholder:"{}" help:"twemproxy: its hash_tag setting."`
	MinRingSize     *string `placeholder:"1024" help:"Envoy: minimum_ring_size."`
	MaxRingSize     *string `placeholder:"8388608" help:"Envoy: maximum_ring_size."`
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

func ungrouped(value string) string {
	if groupedNumber.MatchString(value) {
		return strings.ReplaceAll(value, ",", "")
	}
	return value
}

func (f ringFlags) settings() scenario.Settings {
	settings := scenario.Settings{}
	for key, value := range map[string]*string{
		"system": f.System, "n": f.N, "weight": f.Weight, "heavy": f.Heavy, "heavy-weight": f.HeavyWeight,
		"k": f.K, "bits": f.Bits, "seed": f.Seed, "ties": f.Ties, "direction": f.Direction,
		"key-hash": f.KeyHash, "hash-tag": f.HashTag, "min-ring-size": f.MinRingSize, "max-ring-size": f.MaxRingSize,
	} {
		if value != nil {
			settings[key] = ungrouped(*value)
		}
	}
	return settings
}

// given reports whether any of the flags was.
func (f ringFlags) given() bool { return f != ringFlags{} }

// apply returns base with the flags applied: first what a pool of the fleet file
// implies, if there is such a file, then the rest, and the scaling of weights last.
func (f ringFlags) apply(t terminal, base scenario.Ring, file *fleetFile) (r scenario.Ring, err error) {
	switch {
	case file != nil && f.N != nil:
		return r, errNAndFleet
	case file == nil && f.Pool != "":
		return r, errors.New("--pool needs a --fleet to choose from")
	case file != nil:
		if base, err = file.applyPool(t, base, f.Pool); err != nil {
			return r, fmt.Errorf("%s: %w", file.path, err)
		}
	}
	if r, err = base.With(f.settings()); err != nil {
		return r, err
	}
	if f.DivideWeights != nil {
		if r, err = divideWeights(r, *f.DivideWeights); err != nil {
			return r, err
		}
	}
	if f.MultiplyWeights != nil {
		if r, err = multiplyWeights(r, *f.MultiplyWeights); err != nil {
			return r, err
		}
	}
	return r, r.Check()
}

func multiplyWeights(r scenario.Ring, by string) (scenario.Ring, error) {
	factor, largest := r.WeightFactor()
	times, err := strconv.Atoi(ungrouped(by))
	if most := scenario.MaxWeight / largest; err != nil || times < 1 || times > most {
		return r, fmt.Errorf("multiply-weights must be a whole number from 1 to %s, not %.40q", format.Count(most), by)
	}
	return r.WithWeightFactor(factor * times), nil
}

// divideWeights never rounds, since that would change the servers' fair shares.
func divideWeights(r scenario.Ring, by string) (scenario.Ring, error) {
	factor, _ := r.WeightFactor()
	divisor, err := strconv.Atoi(ungrouped(by))
	switch {
	case err != nil || divisor < 1:
		return r, fmt.Errorf("divide-weights must be a whole number of at least 1, not %.40q", by)
	case factor%divisor != 0:
		return r, fmt.Errorf("%s does not divide every weight: the largest number that does is %s", format.Count(divisor), format.Count(factor))
	}
	return r.WithWeightFactor(factor / divisor), nil
}

// linkFlags belong to the commands that make links.
type linkFlags struct {
	BaseURL string `name:"base-url" default:"${baseURL}" placeholder:"URL" help:"Where the page is served; links start with it. Default: ${baseURL}"`
}

func (f linkFlags) check() error {
	if base, err := url.Parse(f.BaseURL); err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return fmt.Errorf("--base-url must be an http or https address, not %q", f.BaseURL)
	}
	return nil
}
