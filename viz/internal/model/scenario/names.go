package scenario

import "strings"

// affixes are the start and the end that all of a fleet's names have in common.
type affixes struct {
	known          bool
	prefix, suffix string
	// byHost is set if the names differ before their first dot already.
	byHost bool
}

const nameSeparators = "-._:/ "

func hostOf(name string) string {
	host, _, _ := strings.Cut(name, ".")
	return host
}

// affixes finds the common parts, which stop at separators so that numbers stay whole.
func (r *Roster) affixes() *affixes {
	a := r.shared
	if a.known || r.count < 2 {
		return a
	}
	first := r.runs[0].Name
	head, tail := len(first), len(first)
	for _, each := range r.runs {
		// These three have no more in common than a whole run of generated names.
		for _, offset := range [...]int{0, min(1, each.count-1), each.count - 1} {
			name := each.at(offset).Name
			for !strings.HasPrefix(name, first[:head]) {
				head--
			}
			for !strings.HasSuffix(name, first[len(first)-tail:]) {
				tail--
			}
		}
	}
	hosts := map[string]bool{}
	for _, each := range r.runs {
		hosts[hostOf(each.Name)] = true
	}
	a.byHost = len(hosts) == r.count
	a.known, a.prefix = true, first[:strings.LastIndexAny(first[:head], nameSeparators)+1]
	if at := strings.IndexAny(first[len(first)-tail:], nameSeparators); at >= 0 {
		a.suffix = first[len(first)-tail+at:]
	}
	return a
}

// ShortNames returns the i-th server's name, and then ever shorter forms that
// leave out what all names share, so that they still tell the servers apart.
func (r *Roster) ShortNames(i int) []string {
	names, a := []string{r.At(i).Name}, r.affixes()
	if a.suffix != "" {
		names = append(names, strings.TrimSuffix(names[0], a.suffix)+"…")
	}
	if host := hostOf(names[0]) + "…"; a.byHost && len(host) < len(names[len(names)-1]) {
		names = append(names, host)
	}
	if own, ok := strings.CutPrefix(names[len(names)-1], a.prefix); ok && a.prefix != "" {
		names = append(names, "…"+own)
	}
	return names
}

// Shorten drops from the names in a text the end that they all share, if it is as long as a domain.
func (r *Roster) Shorten(text string) string {
	const longSuffix = 16
	if suffix := r.affixes().suffix; len(suffix) >= longSuffix {
		return strings.ReplaceAll(text, suffix, "…")
	}
	return text
}
