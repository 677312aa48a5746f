// Command documents is the Web Worker that reads files, loaded when first needed.
package main

import (
	"ringscope/viz/internal/documents"
	"ringscope/viz/internal/result"
)

func main() { result.Serve(documents.All{}) }
