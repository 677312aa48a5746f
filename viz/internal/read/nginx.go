package read

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tufanbarisyildirim/gonginx/config"
	"github.com/tufanbarisyildirim/gonginx/parser"

	"ringscope/viz/internal/model/fleet"
)

const (
	maxDepth = 200
	// maxNginxBlocks bounds the parser's recursion even where braces in comments hide the depth.
	maxNginxBlocks = 100_000
	// endMarker is appended to the text, since the parser silently stops at an unmatched }.
	endMarker = "ringscope_end_of_file"
	// dumpMarker heads each file in the output of nginx -T, which holds all that is included.
	dumpMarker = "# configuration file /"
)

var (
	nginxBlocks       = []string{"upstream", "http", "stream", "events", "server", "location"}
	balancingMethods  = []string{"hash", "ip_hash", "least_conn", "least_time", "random", "sticky", "fair", "consistent_hash", "balancer_by_lua_block", "balancer_by_lua_file"}
	neutralParameters = []string{"max_conns", "max_fails", "fail_timeout", "slow_start", "route", "resolve"}
	nginxEscapes      = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\\`, `\`, `\t`, "\t", `\r`, "\r", `\n`, "\n")
)

func looksLikeNginx(f file) bool {
	for _, line := range contentLines(f.text) {
		end := strings.IndexAny(line, " \t{")
		if line == "{" || end > 0 && slices.Contains(nginxBlocks, line[:end]) && strings.ContainsAny(line, "{;") ||
			strings.Contains(line, "upstream ") && strings.Contains(line, "{") {
			return true
		}
	}
	return false
}

func readNginx(text string) ([]fleet.Pool, error) {
	directives, err := parseNginx(text)
	if err != nil {
		return nil, err
	}
	var upstreams []*config.Upstream
	var includes []*config.Include
	var visit func([]config.IDirective)
	visit = func(directives []config.IDirective) {
		for _, directive := range directives {
			if upstream, ok := directive.(*config.Upstream); ok {
				upstreams = append(upstreams, upstream)
			} else if include, ok := directive.(*config.Include); ok && !strings.Contains(include.IncludePath, "mime.types") {
				includes = append(includes, include)
			} else if name := directive.GetName(); directive.GetBlock() != nil && (name == "http" || name == "stream") {
				visit(directive.GetBlock().GetDirectives())
			}
		}
	}
	visit(directives)
	if strings.Contains(text, dumpMarker) {
		includes = nil
	}

	var pools []fleet.Pool
	for _, upstream := range upstreams {
		b := newBuilder(unquoteNginx(upstream.UpstreamName))
		err := readUpstream(b, upstream.GetDirectives(), upstream.GetLine())
		for _, include := range includes[:min(len(includes), maxNotes)] {
			b.note(include.GetLine(), "include %s was not followed; upstreams in it are not listed", include.IncludePath)
		}
		pools = append(pools, b.finish(err))
	}
	switch {
	case len(pools) > 0:
		return pools, nil
	case slices.ContainsFunc(directives, func(d config.IDirective) bool { _, ok := d.(*config.UpstreamServer); return ok }):
		b := newBuilder("")
		return []fleet.Pool{b.finish(readUpstream(b, directives, 0))}, nil
	case len(includes) > 0:
		return nil, errorAt(includes[0].GetLine(), "no upstream block here, and include %s is not followed; open that file, or the output of nginx -T", includes[0].IncludePath)
	}
	return nil, errors.New("this nginx configuration has no upstream block")
}

func parseNginx(text string) (directives []config.IDirective, err error) {
	depth, blocks := 0, 0
	for number, line := range contentLines(text) {
		for _, r := range line {
			switch r {
			case '{':
				depth, blocks = depth+1, blocks+1
			case '}':
				depth = max(depth-1, 0)
			}
			if depth > maxDepth || blocks > maxNginxBlocks {
				return nil, errorAt(number, "over the limit of %d nested blocks, or %d in all", maxDepth, maxNginxBlocks)
			}
		}
	}
	defer func() {
		if fault := recover(); fault != nil {
			directives, err = nil, fmt.Errorf("not a valid nginx configuration: %v", fault)
		}
	}()
	lastLine := strings.Count(strings.TrimRight(text, "\n"), "\n") + 1
	parsed, err := parser.NewStringParser(text+"\n"+endMarker+";", parser.WithSkipValidDirectivesErr(), parser.WithSkipComments()).Parse()
	if err != nil {
		if strings.Contains(err.Error(), "eof in block") && !strings.Contains(err.Error(), "line") {
			return nil, errorAt(lastLine, "the file ends inside a block; a } is missing")
		}
		return nil, fmt.Errorf("not a valid nginx configuration (is a ; or a quote missing?): %w", err)
	}
	directives = parsed.GetDirectives()
	last := len(directives) - 1
	if last >= 0 && directives[last].GetName() == endMarker {
		return directives[:last], nil
	}
	if last >= 0 && directives[last].GetLine() <= lastLine {
		return nil, errorAt(directives[last].GetLine(), "a } after this line closes no block")
	}
	return nil, errorAt(lastLine, "the file ends with a ; missing, or has a } that closes no block")
}

func unquoteNginx(word string) string {
	if len(word) >= 2 && (word[0] == '"' || word[0] == '\'') && word[len(word)-1] == word[0] {
		word = word[1 : len(word)-1]
	}
	return nginxEscapes.Replace(word)
}

func nginxArguments(directive config.IDirective) []string {
	var arguments []string
	for _, parameter := range directive.GetParameters() {
		arguments = append(arguments, unquoteNginx(parameter.Value))
	}
	return arguments
}

// readUpstream reads the directives of a block that ends on endLine. That is 0
// for bare server lines, as in a file made to be included.
func readUpstream(b *builder, directives []config.IDirective, endLine int) error {
	b.pool.Settings["system"] = "nginx"
	var method config.IDirective
	var servers []config.IDirective
	for _, directive := range directives {
		switch name := directive.GetName(); {
		case name == "server":
			servers = append(servers, directive)
		case name == "include":
			return errorAt(directive.GetLine(), "include %s is not followed, so servers may be missing; paste its lines in its place", strings.Join(nginxArguments(directive), " "))
		case slices.Contains(nginxArguments(directive), "server"):
			return errorAt(directive.GetLine(), "a ; is missing between %s and this server", name)
		case slices.Contains(balancingMethods, name):
			if method != nil {
				b.note(directive.GetLine(), "%s replaces the %s of line %d", name, method.GetName(), method.GetLine())
			}
			method = directive
		}
	}
	const needed = "only “hash KEY consistent” builds a ring"
	switch {
	case method == nil && endLine == 0:
		b.note(servers[0].GetLine(), "no upstream block surrounds these servers; “hash KEY consistent” is assumed")
	case method == nil:
		return errorAt(endLine, "the upstream that ends here uses round robin; %s", needed)
	case method.GetName() != "hash":
		return errorAt(method.GetLine(), "%s is not modelled; %s", method.GetName(), needed)
	case len(nginxArguments(method)) != 2 || nginxArguments(method)[1] != "consistent":
		return errorAt(method.GetLine(), "hash without “consistent” is not modelled; %s", needed)
	}
	for _, directive := range servers {
		server, backup, err := nginxServer(nginxArguments(directive))
		switch line := directive.GetLine(); {
		case err != nil:
			return errorAt(line, "%v", err)
		case backup && method != nil && line > method.GetLine():
			return errorAt(line, "nginx refuses a backup server after the hash directive of line %d", method.GetLine())
		case backup:
			b.note(line, "backup server %s has no points and is left out", server.Name)
		default:
			if err := b.add(line, server); err != nil {
				return err
			}
		}
	}
	return nil
}

func nginxServer(arguments []string) (server fleet.Server, backup bool, err error) {
	if len(arguments) == 0 {
		return server, false, errors.New("the server has no address")
	}
	server = fleet.Server{Name: arguments[0], Weight: 1}
	if strings.Contains(server.Name, "$") {
		return server, false, fmt.Errorf("%.60q is a template; open the rendered file", server.Name)
	}
	var fault error
	for _, argument := range arguments[1:] {
		switch key, value, _ := strings.Cut(argument, "="); {
		case argument == "server":
			return server, false, errors.New("a ; is missing before this server")
		case argument == "down":
			server.Down = true
		case argument == "backup":
			backup = true
		case key == "weight":
			if server.Weight, err = strconv.Atoi(value); err != nil {
				fault = cmp.Or(fault, fmt.Errorf("weight %.60q is not a whole number, which nginx requires", value))
			}
		case !slices.Contains(neutralParameters, key):
			fault = cmp.Or(fault, fmt.Errorf("server parameter %.60q is not modelled", argument))
		}
	}
	return server, backup, fault
}
