// Package fonts holds subsets of Inter, under the licence in OFL.txt.
package fonts

import _ "embed" // for the font files

// Regular is Inter at weight 400.
//
//go:embed Inter-Regular.otf
var Regular string

// SemiBold is Inter at weight 600.
//
//go:embed Inter-SemiBold.otf
var SemiBold string
