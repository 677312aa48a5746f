// Command web writes the static site to dist/web and, given an address, serves it there.
//
//	go run ./web [ADDRESS]
package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"ringscope/web/internal/site"
)

const folder = "dist/web"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "web:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	fmt.Println("Building the page…")
	built, err := site.Build()
	if err != nil {
		return err
	}
	if err := built.Write(folder); err != nil {
		return err
	}
	if len(args) == 0 {
		fmt.Println("Wrote", folder)
		return nil
	}
	listener, err := net.Listen("tcp", args[0])
	if err != nil {
		return fmt.Errorf("%w; give another address, as in ./build.sh serve 127.0.0.1:8081", err)
	}
	for _, address := range reachableAt(listener.Addr().(*net.TCPAddr)) {
		fmt.Printf("Ringscope is at http://%s/\n", address)
	}
	server := http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: serveFolder(folder)}
	return server.Serve(listener)
}

func serveFolder(folder string) http.Handler {
	files := http.FileServer(http.Dir(folder))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache") // a rebuild shows on reload
		files.ServeHTTP(w, r)
	})
}

// reachableAt lists this machine's addresses when the server listens on them all.
func reachableAt(listening *net.TCPAddr) []*net.TCPAddr {
	all, err := net.InterfaceAddrs()
	if err != nil || !listening.IP.IsUnspecified() {
		return []*net.TCPAddr{listening}
	}
	var addresses []*net.TCPAddr
	for _, address := range all {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil {
			addresses = append(addresses, &net.TCPAddr{IP: network.IP, Port: listening.Port})
		}
	}
	return addresses
}
