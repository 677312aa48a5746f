package view

import (
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/result"
)

// NoValue stands in for a figure that is not known.
const NoValue = "–"

// A Status says whether a job's result can be shown.
type Status struct {
	// Notice says why there is no result. It is empty if there is one.
	Notice string
	// Stale is set while a newer result is slow to come.
	Stale bool
}

// StatusOf returns the status of a slot. Its notice is failed followed by the
// job's error, or waiting until the first result arrives.
func StatusOf[J result.Job[R], R any](slot *result.Slot[J, R], stale bool, failed, waiting string) Status {
	switch {
	case slot.Err != nil:
		return Status{Notice: failed + slot.Err.Error()}
	case slot.Result == nil:
		return Status{Notice: waiting}
	}
	return Status{Stale: stale}
}

// Show fills r with the notice of a status, or else with body, dimmed if it is stale.
func (c *Cards) Show(r shape.Rect, s Status, body func(r shape.Rect)) {
	if s.Notice != "" {
		c.Notice(r, s.Notice)
		return
	}
	c.Dimmed(s.Stale, func() { body(r) })
}

// DrawResult is Draw for a card whose body needs a job's result.
func (c *Cards) DrawResult(r shape.Rect, card Card, s Status, body func(r shape.Rect)) {
	c.Draw(r, card, func(r shape.Rect) { c.Show(r, s, body) })
}
