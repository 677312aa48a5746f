package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIncludesAreFollowedFromTheMainFilesFolder(t *testing.T) {
	main := fileWith(t, "nginx.conf", "upstream u { hash $uri consistent; include servers/*; }")
	servers := filepath.Join(filepath.Dir(main), "servers")
	expect := func(setUp error, status int, want string) {
		t.Helper()
		if o := command(t, "", "stats", "--json", main); setUp != nil || o.status != status || !strings.Contains(o.out+o.err, want) {
			t.Errorf("got %v, %+v; want %s", setUp, o, want)
		}
	}
	expect(nil, 2, "its folder does not exist")
	expect(os.Mkdir(servers, 0o755), 2, "no servers")
	expect(os.WriteFile(filepath.Join(servers, "a"), []byte("\ufeffserver 127.0.0.1:7;\r\n"), 0o644), 0, "127.0.0.1:7")
	expect(os.WriteFile(filepath.Join(servers, ".a.swp"), []byte("}"), 0o644), 0, "127.0.0.1:7")
	expect(os.WriteFile(filepath.Join(servers, "c"), []byte("\nsever b;"), 0o644), 2, "servers/c, line 2")
	expect(os.Mkdir(filepath.Join(servers, "b"), 0o755), 2, "not a regular file")
}
