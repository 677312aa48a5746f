package ui

// Pass numbers the passes, so that a view can tell whether it was shown in the last one.
func (c *Context) Pass() int { return c.pass }
