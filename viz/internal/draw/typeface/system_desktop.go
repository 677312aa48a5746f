//go:build !js

package typeface

// systemFonts returns nil: outside a browser there is only the embedded font.
func systemFonts(int) fallback { return nil }
