package fleet

import (
	"path"
	"slices"
	"strings"
)

var socketFolders = []string{"/run/", "/var/", "/tmp/", "/dev/", "/usr/", "/opt/", "/srv/", "/private/tmp/", "/private/var/"}

// IsSocket reports whether a name is likely to be the path of a Unix socket, and not that of a URL.
func IsSocket(name string) bool {
	if !strings.HasPrefix(name, "/") {
		return strings.HasPrefix(name, "unix:")
	}
	base := path.Base(name)
	return strings.Contains(base, ".sock") || strings.HasSuffix(base, "socket") || strings.HasPrefix(base, "memcache") || strings.HasSuffix(base, ":") ||
		slices.ContainsFunc(socketFolders, func(folder string) bool { return strings.HasPrefix(name, folder) })
}
