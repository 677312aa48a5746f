// Command engine is the Web Worker that computes rings.
package main

import "ringscope/viz/internal/compute"

func main() { compute.Serve(nil) }
