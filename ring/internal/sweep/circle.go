package sweep

// headLen is how many of its first points a circle remembers, so that a walk
// that goes a little past one lap costs no further scan.
const headLen = 1024

// A circle yields points in order from a start, round and round for ever.
type circle struct {
	job   *Job
	start uint64
	next  uint64 // offset from start of the next stretch to open
	span  uint64 // of that stretch

	stream   stream
	endsLap  bool // the open stream completes the lap
	lapCount int  // points seen in this lap

	head      *Batch
	headIsAll bool
	replaying bool
	replayAt  int
}

// newCircle returns a circle that is expected to be read for span+1 slots.
func (j *Job) newCircle(start, span uint64) *circle {
	if j.Stored != nil {
		return &circle{job: j, head: j.Stored, headIsAll: true, replaying: true, replayAt: j.Stored.search(start)}
	}
	return &circle{job: j, start: start, span: span, head: new(Batch)}
}

// search returns the index of the first point at or after pos, or the length.
func (b *Batch) search(pos uint64) int {
	lo, hi := 0, len(b.Points)
	for lo < hi {
		if mid := int(uint(lo+hi) / 2); b.Points[mid].Pos < pos {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// fill appends at least one point.
func (c *circle) fill(dst *Batch) error {
	for n := len(dst.Points); len(dst.Points) == n; {
		if c.replaying {
			c.replay(dst)
		} else if err := c.sweep(dst); err != nil {
			return err
		}
	}
	return nil
}

func (c *circle) replay(dst *Batch) {
	end := min(c.replayAt+batchLen, len(c.head.Points))
	dst.appendFrom(c.head, c.replayAt, end)
	switch {
	case end < len(c.head.Points):
		c.replayAt = end
	case c.headIsAll:
		c.replayAt = 0
	default:
		*c = *c.job.newCircle((c.head.Points[end-1].Pos+1)&c.job.Mask(), c.job.SpanOf(headLen))
	}
}

func (c *circle) sweep(dst *Batch) error {
	j := c.job
	if c.stream == nil {
		left := j.Mask() - c.next
		span := min(c.span, left)
		c.stream = j.open(c.start+c.next, span, float64(j.Total)*j.Fraction(span))
		c.endsLap = span == left
		c.next += span + 1
		c.span = widen(span, j.Mask())
	}
	from := len(dst.Points)
	more, err := c.stream.fill(dst)
	if err != nil {
		return err
	}
	c.lapCount += len(dst.Points) - from
	c.head.appendFrom(dst, from, min(len(dst.Points), from+headLen-len(c.head.Points)))
	if !more {
		c.close()
		c.replaying, c.headIsAll = c.endsLap, c.lapCount == len(c.head.Points)
	}
	return nil
}

// widen returns the span to try when a search found too little.
func widen(span, mask uint64) uint64 {
	if span >= mask>>8 {
		return mask
	}
	return span<<8 | 0xFF
}

func (c *circle) close() {
	if c.stream != nil {
		c.stream.close()
		c.stream = nil
	}
}
