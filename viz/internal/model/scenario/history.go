package scenario

// maxUndo bounds the memory of a long day's editing.
const maxUndo = 500

// A History holds the scenarios to undo and redo to.
type History struct {
	past, future []Scenario
	present      Scenario
}

// NewHistory returns a History that starts at s.
func NewHistory(s Scenario) *History { return &History{present: s} }

// Record makes s the present. It is a step to undo unless only the camera moved.
func (h *History) Record(s Scenario) {
	if h.isStep(s) {
		h.past = append(h.past[max(len(h.past)+1-maxUndo, 0):], h.present)
		h.future = nil
	}
	h.present = s
}

// Amend makes s the present in place of from, without a step, if from is the present.
func (h *History) Amend(from, s Scenario) {
	if h.present == from {
		h.present = s
	}
}

func (h *History) isStep(s Scenario) bool {
	s.Camera = h.present.Camera
	return s != h.present
}

// CanUndo reports whether there is a step to undo from s, which may be yet to be recorded.
func (h *History) CanUndo(s Scenario) bool { return len(h.past) > 0 || h.isStep(s) }

// CanRedo reports whether there is a step to redo.
func (h *History) CanRedo() bool { return len(h.future) > 0 }

// Undo returns the scenario before the last step, if there is one.
func (h *History) Undo() Scenario { return h.step(&h.past, &h.future) }

// Redo returns the scenario that Undo left, if there is one.
func (h *History) Redo() Scenario { return h.step(&h.future, &h.past) }

func (h *History) step(from, to *[]Scenario) Scenario {
	if last := len(*from) - 1; last >= 0 {
		*to = append(*to, h.present)
		h.present, *from = (*from)[last], (*from)[:last]
	}
	return h.present
}
