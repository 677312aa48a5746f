// Command documents is the Web Worker that reads files, loaded when first needed.
package main

import (
	"ringscope/viz/internal/compute"
	"ringscope/viz/internal/documents"
)

func main() { compute.Serve(documents.All{}) }
