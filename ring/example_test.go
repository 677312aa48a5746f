package ring_test

import (
	"context"
	"fmt"
	"log"

	"ringscope/ring"
)

func Example() {
	servers := []ring.Server{{Name: "10.0.0.1:80", Weight: 1}, {Name: "10.0.0.2:80", Weight: 1}, {Name: "10.0.0.3:80", Weight: 2}}
	r, err := ring.New(ring.Config{System: ring.Nginx, Servers: servers})
	if err != nil {
		log.Fatal(err)
	}
	stats, err := r.Measure(context.Background(), ring.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d points, CV %.3f, predicted %.3f\n", stats.Generated, stats.CV, r.Predict().CV)
	// Output: 640 points, CV 0.087, predicted 0.060
}

func ExampleRing_Store() {
	r, _ := ring.New(ring.Config{Servers: []ring.Server{{Name: "a", Weight: 1}, {Name: "b", Weight: 1}}})
	table, _ := r.Store(context.Background(), ring.LayoutPacked, ring.Options{})
	fmt.Println(table.Bytes(), "bytes; server", table.Lookup("/logo.png"))
	// Output: 1920 bytes; server 0
}

func ExampleCompare() {
	servers := []ring.Server{{Name: "a", Weight: 1}, {Name: "b", Weight: 1}, {Name: "c", Weight: 1}}
	before, _ := ring.New(ring.Config{Servers: servers[:2]})
	after, _ := ring.New(ring.Config{Servers: servers})
	diff, _ := ring.Compare(context.Background(), before, after, ring.Options{})
	fmt.Printf("%.3f moved, predicted %.3f\n", diff.Moved, ring.PredictMoved(before, after))
	// Output: 0.328 moved, predicted 0.333
}
