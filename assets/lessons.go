package assets

import "embed"

// Lessons holds the lesson files under lessons/. Their names give their order.
//
//go:embed lessons/*.lesson
var Lessons embed.FS
