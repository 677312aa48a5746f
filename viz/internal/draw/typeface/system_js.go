package typeface

import (
	"fmt"
	"image"
	"sync"
	"syscall/js"
)

// fontPx is the one size at which the browser lays text out. Drawing scales it,
// so that widths are in proportion to the size, as they are in the embedded font.
const fontPx = 100

// browserFonts is the fallback in a page or a worker: the fonts installed on the device.
type browserFonts struct {
	font    string
	context func() js.Value
}

// systemFonts returns the browser's fonts at a CSS weight.
func systemFonts(weight int) fallback {
	b := &browserFonts{font: fmt.Sprintf("%d %dpx system-ui, sans-serif", weight, fontPx)}
	b.context = sync.OnceValue(func() js.Value {
		context := js.Global().Get("OffscreenCanvas").New(1, 1).Call("getContext", "2d", map[string]any{"willReadFrequently": true})
		context.Set("font", b.font)
		return context
	})
	return b
}

func (b *browserFonts) advance(text string) float64 {
	return b.context().Call("measureText", text).Get("width").Float() / fontPx
}

func (b *browserFonts) draw(dst *image.NRGBA, text string, sizePx float64) {
	if dst.Rect.Empty() {
		return
	}
	context, w, h := b.context(), dst.Rect.Dx(), dst.Rect.Dy()
	// Sizing a canvas clears it, and resets its font.
	context.Get("canvas").Set("width", w)
	context.Get("canvas").Set("height", h)
	context.Set("font", b.font)
	context.Call("setTransform", sizePx/fontPx, 0, 0, sizePx/fontPx, -dst.Rect.Min.X, -dst.Rect.Min.Y)
	context.Call("fillText", text, 0, 0)
	js.CopyBytesToGo(dst.Pix, context.Call("getImageData", 0, 0, w, h).Get("data"))
}
