// Package read reads server lists, spreadsheets and the configurations of
// nginx, twemproxy and Envoy. It never touches the file system or the network.
package read

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ringscope/viz/internal/model/fleet"
)

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Pools returns every pool in text, whose format it tells from the content. The
// file's name is only a hint and may be empty. A fault that spoils one pool of
// several is in that pool's Err; if it spoils the only one, Pools returns it.
func Pools(name, text string) ([]fleet.Pool, error) {
	if err := fleet.CheckSize(len(text)); err != nil {
		return nil, err
	}
	text = lineEndings.Replace(strings.TrimPrefix(text, "\ufeff"))
	if before, _, found := strings.Cut(text, "\x00"); found {
		return nil, errorAt(strings.Count(before, "\n")+1, "holds a zero byte, a control character; save the file as UTF-8 text, or a workbook as CSV")
	}
	pools, err := readAnyFormat(strings.ToLower(path.Ext(name)), withoutFences(text))
	if err != nil {
		return nil, err
	}
	if len(pools) == 1 && pools[0].Err != nil {
		return nil, pools[0].Err
	}
	numberNamesakes(pools)
	return pools, nil
}

// withoutFences empties the lines that open and close a block copied from Markdown.
func withoutFences(text string) string {
	const fence = "```"
	if !strings.HasPrefix(text, fence) {
		return text
	}
	_, body, _ := strings.Cut(text, "\n")
	return "\n" + strings.TrimSuffix(strings.TrimRight(body, " \n"), fence)
}

func readAnyFormat(extension, text string) ([]fleet.Pool, error) {
	header, hasHeader := findHeader(text)
	switch {
	case hasHeader && header.first:
		// Nothing in the cells below can make a table another format.
	case looksLikeYAML(text):
		return readYAML(text)
	case looksLikeNginx(text):
		return readNginx(text)
	case slices.Contains([]string{".yaml", ".yml", ".json"}, extension) && strings.TrimSpace(text) != "":
		return readYAML(text)
	}
	b := newBuilder("")
	if hasHeader {
		return []fleet.Pool{b.finish(readTable(b, header, text))}, nil
	}
	if extension == ".servers" || hasKetamaHeader(text) {
		b.pool.Settings["system"] = "ketama"
	}
	return []fleet.Pool{b.finish(readList(b, text))}, nil
}

// contentLines yields the number and trimmed text of each line that is neither blank nor a comment.
func contentLines(text string) func(yield func(int, string) bool) {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(number, line) {
				return
			}
		}
	}
}

// numberNamesakes gives every pool of several a name that chooses it alone.
func numberNamesakes(pools []fleet.Pool) {
	if len(pools) == 1 {
		return
	}
	seen := map[string]bool{"": true}
	for i := range pools {
		for seen[pools[i].Name] {
			pools[i].Name += "#" + strconv.Itoa(i+1)
		}
		seen[pools[i].Name] = true
	}
}

// Choose returns the pool of that name, or the only pool if name is empty. If
// the pool cannot be used, the error is its Err.
func Choose(pools []fleet.Pool, name string) (fleet.Pool, error) {
	if len(pools) == 0 {
		return fleet.Pool{}, errors.New("the file holds no pools")
	}
	if name == "" && len(pools) == 1 {
		return pools[0], pools[0].Err
	}
	if name == "" {
		return fleet.Pool{}, fmt.Errorf("the file holds %d pools; choose one with --pool, or --to-pool for ring v2: %s", len(pools), listPools(pools))
	}
	if i := slices.IndexFunc(pools, func(p fleet.Pool) bool { return p.Name == name }); i >= 0 {
		return pools[i], pools[i].Err
	}
	if len(pools) == 1 && pools[0].Name == "" {
		return fleet.Pool{}, fmt.Errorf("no pool is named %q: the file is one list without a name", name)
	}
	return fleet.Pool{}, fmt.Errorf("no pool is named %q; the file holds %s", name, listPools(pools))
}

func listPools(pools []fleet.Pool) string {
	names := make([]string, len(pools))
	for i, pool := range pools {
		names[i] = strconv.Quote(pool.Name)
		if pool.Err != nil {
			names[i] += " (cannot be used)"
		}
	}
	return strings.Join(names, ", ")
}
