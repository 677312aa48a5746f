package ui

import (
	"time"

	"ringscope/viz/internal/draw/shape"
)

// EaseTime is how long a change takes to show.
const EaseTime = 300 * time.Millisecond

type animation struct {
	from, to float64
	start    time.Duration
	pass     int
}

// Progress returns how far along an animation that began at start is, eased
// from 0 to 1, and requests redraws until it ends.
func (c *Context) Progress(start, duration time.Duration) float64 {
	if c.ReducedMotion || c.Now-start >= duration {
		return 1
	}
	c.Redraw()
	left := 1 - float64(c.Now-start)/float64(duration)
	return 1 - left*left*left
}

// Ease returns a value that follows target smoothly. An id that was not used
// in the last pass starts at its target.
func (c *Context) Ease(id string, target float64) float64 {
	t := c.animations[id]
	if t == nil {
		t = &animation{from: target, to: target, start: c.Now - EaseTime}
		c.animations[id] = t
	}
	t.pass = c.pass
	value := shape.Lerp(t.from, t.to, c.Progress(t.start, EaseTime))
	if target != t.to {
		t.from, t.to, t.start = value, target, c.Now
		return shape.Lerp(value, target, c.Progress(t.start, EaseTime))
	}
	return value
}
