package read

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ringscope/ring"
	"ringscope/viz/internal/model/fleet"
)

// nginxWith puts lines into an upstream, from line 3 on.
func nginxWith(lines string) string { return "upstream u {\nhash $uri consistent;\n" + lines + "\n}\n" }

// describeNginx gives the error, or each pool's servers and notes.
func describeNginx(pools []fleet.Pool, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var text strings.Builder
	for _, pool := range pools {
		fmt.Fprintf(&text, "%s:", pool.Name)
		for _, s := range pool.Servers {
			fmt.Fprintf(&text, " %s*%d%s", s.Name, s.Weight, map[bool]string{true: " down"}[s.Down])
		}
		if pool.Err != nil {
			fmt.Fprintf(&text, " %v", pool.Err)
		}
		fmt.Fprintf(&text, " %v ", pool.Notes)
	}
	return text.String()
}

func nginxSample(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", "nginx", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestNginxSamples(t *testing.T) {
	const two = "cache: 127.0.0.1:8001*1 127.0.0.1:8002*1 "
	for name, want := range map[string]string{
		"backslash.conf":        two + "[]",
		"json-inside.conf":      two + "[]",
		"lua.conf":              two + "[]",
		"dump-with-include.txt": two + "[]",
		"repeated.conf":         two + "[line 5: server 127.0.0.1:8001 is listed again; nginx keeps the points of its largest weight, 1,",
		"misspelt.conf":         `line 4: unknown directive "sever"`,
		"stray-semicolon.conf":  `line 4: "weight=3" is not a directive`,
		"template.conf":         `line 4: "${MORE_SERVERS}" is part of a template`,
	} {
		if got := describeNginx(Pools(name, nginxSample(t, name))); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestNginxSettings(t *testing.T) {
	for text, want := range map[string]string{
		nginxSample(t, "key-old.conf"):                   "map[hashed-key:$request_uri system:nginx] an nginx upstream that hashes $request_uri",
		nginxSample(t, "key-new.conf"):                   "map[hashed-key:$remote_addr system:nginx] an nginx upstream that hashes $remote_addr",
		nginxSample(t, "one-dns-name.conf"):              "map[hashed-key:$request_uri several-addresses:true system:nginx]",
		nginxWith("zone z 1m; server 10.0.0.1 resolve;"): "map[hashed-key:$uri system:nginx]",
		"server a:80;\n":                                 "map[system:nginx] nginx server lines",
	} {
		pools, err := Pools("", text)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(pools[0].Settings, " ", pools[0].ReadAs); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNginxHashedKeyHasOneSpelling(t *testing.T) {
	for want, spellings := range map[string][]string{
		"$uri":       {`$uri`, `"$uri"`, `'${uri}'`, `${URI}`, `$Document_Uri`},
		"$host$uri":  {`${host}$uri`, `"$HOST${uri}"`},
		"${uri}x":    {`${Uri}x`},
		"$urix":      {`$uriX`},
		"$uri/X":     {`${uri}/X`},
		"$1a":        {`$1a`},
		`$uri\t$a b`: {`"$uri\t$a b"`, "'$uri\t${a} b'"},
		`$uri\\t`:    {`$uri\\t`},
	} {
		for _, spelling := range spellings {
			pools, err := Pools("", "upstream u { hash "+spelling+" consistent; server a; }")
			if err != nil || pools[0].Settings[ring.SettingHashedKey] != want {
				t.Errorf("%s gave %v, %v; want %s", spelling, pools, err, want)
			}
		}
	}
}

var oneNginxServer = nginxWith("server a;")

// nginxTexts pairs a configuration with a part of its description.
var nginxTexts = [][2]string{
	{"upstream u\n{\nhash $uri\nconsistent\n;\nserver\na\nweight=2 # c\n;\n}", "u: a*2 []"},
	{oneNginxServer + `server { if ($a = "}") { return 200 a#b}; } location ~ "\d{2}" { set $b ${a}c; } }`, "u: a*1 []"},
	{oneNginxServer + "map $a $b { server 1; hash 2; upstream 3; include x; }", "u: a*1 []"},
	{oneNginxServer + "init_by_lua_block { t = {'}', \"\\\"}\", [==[ ]] } ]==]} -- it's }\n--[[ }\n} ]] n = #t }\nupstream v { }", `v: pool "v": line 8:`},
	{"http {" + oneNginxServer + "} stream {" + nginxWith("server b:1;") + "}", "u: a*1 [] u#2: b:1*1 []"},
	{"hash $uri consistent;\nkeepalive 4;\nserver a;\nserver b down;", ": a*1 b*1 down []"},
	{nginxWith("server a;\ncheck interval=3000 type=http;\nresolver 127.0.0.1 valid=5s;"), "u: a*1 []"},
	{nginxWith("server a weight=2;\nserver b;\nserver a weight=3 down;"), "u: a*3 b*1 [line 5: server a is listed again"},
	{nginxWith("server a down;\nserver a down;"), "u: a*1 down ["},
	{nginxWith("server a max_conns=9;\nserver b max_conns=9;"), "[line 3: max_conns is not modelled; a server at that limit passes its keys on to the next one]"},
	{"upstream u { server b backup; hash $uri consistent; server a; }", "u: a*1 [line 1: backup server b"},

	{"server a;\nsever b;", `line 2: unknown directive "sever"`},
	{nginxWith("server a\n  wieght=2;"), `line 4: unknown server parameter "wieght=2"`},
	{nginxWith("server a weight=+2;"), `line 3: weight "+2"`},
	{nginxWith("server a;\nserver a weight=0;"), `line 4: weight "0"`},
	{nginxWith("server a"), `line 3: a ; is missing after "a"`},
	{nginxWith("server a;;"), "line 3: no directive comes before this ;"},
	{nginxWith("server a;\ncheck interval=1\nserver b;"), "line 5: a ; is missing before this server"},
	{nginxWith("server \"a;\nserver b;"), `line 3: the " that opens here is never closed`},
	{nginxWith("server \"a;\nserver \"b\";"), `line 3: the " that opens here is not closed on its line`},
	{nginxWith("server 10.0.0.256:80;"), "is not an IPv4 address"},
	{nginxWith("server a,b;"), "no host name has"},
	{nginxWith("server a;\nbalancer_by_lua_block { f('}') }"), "line 4: balancer_by_lua_block is not modelled"},
	{"upstream u { sticky cookie c; hash $uri consistent; server a; }", "sticky is not modelled"},
	{nginxWith("server a;\nstate /s;"), "line 4: state is not modelled"},
	{"upstream u { hash uri consistent; server a; }", "has no variable"},
	{"upstream u { hash $uri$ consistent; server a; }", "starts no variable"},
	{"stream {" + oneNginxServer + "}", "needs a port"},
	{oneNginxServer + "server b;", "line 5: this server line is outside every upstream"},
	{oneNginxServer + "upstrem v {\nserver b;\n}", `error: line 5: the "upstrem" block has a server line`},
	{oneNginxServer + "upstream U {}", `line 5: duplicate upstream "U", first declared on line 1`},
	{"upstream v {\nserver a;\n" + oneNginxServer, "line 3: \"upstream\" opens a block inside the upstream of line 1"},
	{"server {\n" + oneNginxServer, "line 2: an upstream cannot be inside"},
	{oneNginxServer + "init_by_lua_block { s = [[ }", "line 5: the Lua code"},

	{nginxWith("server {{ host }}:80;"), `line 3: "server {{ host }}:80;" is part of a template`},
	{nginxWith("{% for s in all %}\nserver a;\n{% endfor %}"), `line 3: "{% for s in all %}" is part of a template`},
	{"{{ range . }}\n" + oneNginxServer, `line 1: "{{ range . }}" is part of a template`},
	{nginxWith("server <%= @host %>;"), "is part of a template"},
	{nginxWith("server a weight=$W;"), "is part of a template"},
	{nginxWith("server __HOST__:80;"), "is part of a template"},
	{oneNginxServer + "${MORE};", "line 5: \"${MORE}\" is part of a template"},
	{"# {{ managed }}\n" + nginxWith("sever a; # {{ x }}"), "unknown directive"},

	{nginxWith("server a;\ninclude more;"), "error: pool \"u\": line 4: include more was not followed"},
	{"include mime.types;\ninclude conf.d/*.conf;", "error: no upstream block was found; line 2: include conf.d/*.conf was not followed"},
	{"$ sudo nginx -T\nnginx: configuration file /n/main test is successful\n# configuration file /n/main:\n" + nginxWith("include d/*.conf;") +
		"# configuration file /n/d/b.conf:\nserver b;\n# configuration file /n/d/a.conf:\ninclude c;\n# configuration file /n/c:\nserver c;\nnginx: done\n", "u: c*1 b*1 []"},
	{"# configuration file /main:\n" + nginxWith("include s;") + "# configuration file /s:\nsever a;", "/s, at the dump's line 7: unknown directive"},
	{"# configuration file /main:\n" + nginxWith("include s;"), "line 4: include s was not followed (the dump does not hold it)"},
	{"# configuration file /main:\nevents {}\n# configuration file /u:\n" + oneNginxServer, "u: a*1 []"},
	{"# configuration file /main:\ninclude main;", "line 2: include main makes a loop"},
}

func TestNginxTexts(t *testing.T) {
	for _, c := range nginxTexts {
		if got := describeNginx(Pools("", c[0])); !strings.Contains(got, c[1]) {
			t.Errorf("%q\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestYAMLThatQuotesNginxIsNotNginx(t *testing.T) {
	for _, start := range []string{"data:\n  conf: |\n", "# c\n---\n", "{\n", "- a\n"} {
		if looksLikeNginx(file{text: start + "    upstream u {\n"}) {
			t.Errorf("%q starts an nginx file", start)
		}
	}
}

// testDisk holds files by path. Its root is the working folder too.
type testDisk map[string]string

func (d testDisk) Glob(pattern string) ([]string, error) {
	files := fstest.MapFS{}
	for name := range d {
		files[name] = &fstest.MapFile{}
	}
	return fs.Glob(files, pattern)
}

func (d testDisk) ReadText(name string) (string, error) {
	if text, ok := d[strings.TrimPrefix(name, "/")]; ok {
		return text, nil
	}
	return "", fs.ErrNotExist
}

func TestNginxIncludesOnDisk(t *testing.T) {
	disk := testDisk{
		"n[1]/sites/u": nginxWith("include d/[!x]*;"), "n[1]/sites/.u.swp": "}", // paths stay relative to the main file
		"n[1]/d/b": "server b;\r\n", "n[1]/d/a": "server a;", "n[1]/d/x": "\nsever x;",
		"n[1]/loop": "include loop2;", "n[1]/loop2": "include ./loop;", "n[1]/open": "server a; }", "shared": "server s;",
		"n[1]/big": strings.Repeat("#", 1<<20), "n[1]/deep40": "", "n[1]/wide20": "",
	}
	for i := range 40 {
		disk[fmt.Sprint("n[1]/deep", i)] = fmt.Sprintf("include deep%d;", i+1)
		disk[fmt.Sprint("n[1]/wide", i/2)] = strings.Repeat(fmt.Sprintf("include wide%d;", i/2+1), 9)
	}
	for text, want := range map[string]string{
		"http { include sites/*; }":                      "u: a*1 b*1 []",
		"include gone;\ninclude sites/u;":                "u: a*1 b*1 [line 1: include gone was not followed (file does not exist)",
		nginxWith("include d/x;"):                        "n[1]/d/x, line 2: unknown directive",
		nginxWith("server a;\ninclude gone;"):            `error: pool "u": line 4: include gone was not followed`,
		nginxWith("server a;\ninclude gone/*;"):          "its folder does not exist",
		nginxWith("server a;\ninclude d/*.new;"):         "u: a*1 [line 4: include d/*.new matches no file]",
		nginxWith("include /shared;"):                    "u: s*1",
		nginxWith("include open;"):                       "n[1]/open, line 1: this } closes no block",
		nginxWith("include loop;"):                       "n[1]/loop2, line 1: include ./loop makes a loop",
		nginxWith("include deep0;"):                      "limit of 32 nested includes",
		nginxWith("include wide0;"):                      "limit of 100,000 includes",
		nginxWith(strings.Repeat("include big;\n", 100)): "16 MB of included text",
	} {
		if got := describeNginx(PoolsOnDisk("n[1]/main", text, disk)); !strings.Contains(got, want) {
			t.Errorf("%.80q\n got %s\nwant %s", text, got, want)
		}
	}
	pools, _ := PoolsOnDisk("n[1]/main", "include sites/*;", disk)
	if want := []string{"n[1]/sites/u", "n[1]/d/a", "n[1]/d/b"}; !slices.Equal(pools[0].Included, want) {
		t.Errorf("the included files are %v, want %v", pools[0].Included, want)
	}
}

// hardNginxTexts gives files of about that many bytes, each of which repeats one costly thing.
func hardNginxTexts(bytes int) map[string]string {
	fill := func(head, part, tail string) string { return head + strings.Repeat(part, bytes/len(part)) + tail }
	numbered := func(head, part string) string {
		text := []byte(head)
		for i := 0; len(text) < bytes; i++ {
			text = fmt.Appendf(text, part, i)
		}
		return string(text)
	}
	return map[string]string{
		"nesting":    fill("", "http {", ""),
		"words":      fill(oneNginxServer, "a ", ";"),
		"directives": fill(oneNginxServer, "a;", ""),
		"blocks":     fill(oneNginxServer, "a{}", ""),
		"repeats":    fill("upstream u { hash $uri consistent;", "server a;", "}"),
		"methods":    fill("upstream u { server a;", "hash $a consistent;", "}"),
		"includes":   fill(oneNginxServer, "include a;", ""),
		"lua quotes": fill(oneNginxServer+`init_by_lua_block {"`, `\"`, "\n}"),
		"lua braces": fill(oneNginxServer+"init_by_lua_block {", "{", ""),
		"upstreams":  numbered("", "upstream u%d { hash $uri consistent; server 10.0.0.1:80; }\n"),
		"patterns":   numbered("", "# configuration file /%[1]d:\nupstream u%[1]d {}\ninclude /*x%[1]d;\n"),
	}
}

func TestNginxMemoryIsInProportion(t *testing.T) {
	const bytes = 64 << 10
	for name, text := range hardNginxTexts(bytes) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _ = readNginx(file{text: text})
		runtime.ReadMemStats(&after)
		if perByte := (after.TotalAlloc - before.TotalAlloc) / bytes; perByte > 100 {
			t.Errorf("%s: %d bytes are allocated per byte of input", name, perByte)
		}
	}
}

func BenchmarkHardNginxTexts(b *testing.B) {
	for name, text := range hardNginxTexts(fleet.MaxFileBytes - 200) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = Pools("", text)
			}
		})
	}
}

func FuzzNginx(f *testing.F) {
	for _, c := range nginxTexts {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		pools, err := readNginx(file{text: text})
		if (err == nil) == (len(pools) == 0) {
			t.Fatalf("got %v and %v", pools, err)
		}
		for _, pool := range pools {
			if pool.Err != nil {
				if !strings.Contains(pool.Err.Error(), "line ") {
					t.Errorf("%q names no line", pool.Err)
				}
				continue
			}
			// What was read, written out plainly, must read the same.
			plain := ""
			for _, s := range pool.Servers {
				plain += fmt.Sprintf("server \"%s\" weight=%d%s;\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s.Name), s.Weight, map[bool]string{true: " down"}[s.Down])
			}
			pool.Name, pool.Notes = "u", nil
			if got, want := describeNginx(readNginx(file{text: nginxWith(plain)})), describeNginx([]fleet.Pool{pool}, nil); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	})
}
