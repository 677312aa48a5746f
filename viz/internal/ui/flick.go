package ui

import (
	"math"
	"time"

	"ringscope/viz/internal/draw/shape"
)

// A flick keeps a scroll area moving after the finger has let go.
type flick struct {
	pxPerSecond float64
	at          time.Duration // of the last move
	unmeasured  float64       // pixels moved since then
	gliding     bool
}

const (
	// flickPause is how long a finger may rest before it lets go, and still flick.
	flickPause = 120 * time.Millisecond
	// A glide loses all but 1/e of its speed in glideSeconds.
	glideSeconds               = 0.325
	slowestGlide, fastestGlide = 40, 6000 // pixels a second
)

// carry notes how far a finger that holds the area has moved it, and returns how far it glides without one.
func (f *flick) carry(c *Context, held bool, moved float64) float64 {
	elapsed := c.Now - f.at
	switch {
	case held && c.pointer.released:
		f.gliding, f.at = elapsed < flickPause && !c.ReducedMotion, c.Now
	case held:
		if f.unmeasured += moved; moved != 0 && elapsed > 0 {
			speed := shape.Clamp(f.unmeasured/elapsed.Seconds(), -fastestGlide, fastestGlide)
			*f = flick{pxPerSecond: shape.Lerp(f.pxPerSecond, speed, min(elapsed.Seconds()*40, 1)), at: c.Now}
		}
	case f.gliding:
		before := f.pxPerSecond
		f.pxPerSecond, f.at = before*math.Exp(-elapsed.Seconds()/glideSeconds), c.Now
		f.gliding = math.Abs(f.pxPerSecond) > slowestGlide
		c.Redraw()
		return (before - f.pxPerSecond) * glideSeconds
	}
	return 0
}
