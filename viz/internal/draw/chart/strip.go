package chart

import (
	"math"

	"ringscope/ring"
	"ringscope/viz/internal/draw/shape"
	"ringscope/viz/internal/draw/theme"
	"ringscope/viz/internal/format"
)

// A Strip is a stretch of ring on a track. Its regions are drawn below the track, and its pins above.
type Strip struct {
	Track     Track
	Axis      Axis
	Thickness float64
	Palette   Palette
}

// SlotWidth returns how many pixels one hash value takes.
func (s Strip) SlotWidth() float64 { return s.Track.Length / s.Axis.Slots() }

// minMarkedSlotWidth is the width from which single hash values are marked off.
const minMarkedSlotWidth = 3

// Regions draws each region in its owner's color and, if labelled, its tag and its slots where they fit.
func (s Strip) Regions(c *shape.Canvas, regions []ring.Region, labelled bool) {
	length := s.Track.LengthAt(-s.Thickness / 2)
	gap := 1 / length
	if s.Track.Straight() {
		gap /= 2
	}
	for i := range regions {
		region := &regions[i]
		s.Axis.Pieces(region.First, region.Last, func(t0, t1 float64) {
			inset := shape.Clamp((t1-t0)/6, 0, gap)
			if len(regions) == 1 {
				inset = 0
			}
			from, to := t0+inset, t1-inset
			if t0 == 0 {
				from = 0
			}
			if t1 == 1 {
				to = 1
			}
			s.Track.Fill(c, from, to, -s.Thickness, 0, s.Palette.Color(region.Owner))
		})
	}
	if labelled {
		s.slotMarks(c)
		s.regionTags(c, regions, length)
	}
}

func (s Strip) regionTags(c *shape.Canvas, regions []ring.Region, length float64) {
	style := shape.Style{Size: 12, Align: shape.Center}
	if s.Palette.Colorful() {
		style.Bold, style.Size = true, shape.Clamp(math.Floor(s.Thickness*0.36), 13, 20)
	}
	for i := range regions {
		region := &regions[i]
		s.Axis.Pieces(region.First, region.Last, func(t0, t1 float64) {
			room := (t1 - t0) * length
			if room < 15 || s.Thickness < 15 {
				return
			}
			if !s.Track.Straight() {
				room = min(room, s.Thickness+4)
			}
			tag := s.Palette.Tag(region.Owner)
			if fitted := style.Shrunk(tag, room-8); fitted.Width(tag)+5 <= room {
				c.Text(tag, s.Track.At((t0+t1)/2, -s.Thickness/2), fitted.In(theme.On(s.Palette.Color(region.Owner))))
			}
		})
	}
}

// slotMarks notches the strip between hash values, if they are wide enough to count.
func (s Strip) slotMarks(c *shape.Canvas) {
	if s.SlotWidth() < minMarkedSlotWidth {
		return
	}
	first := s.Axis.Slot(0)
	depth := min(s.Thickness*0.28, 10)
	for i := uint64(1); float64(i) <= s.Axis.Slots()+1; i++ {
		if t := s.Axis.Place(s.Axis.Start(first + i)); t < 1 {
			s.Track.Tick(c, t, -s.Thickness, -s.Thickness+depth, 1, s.Palette.Theme.Card)
			if s.Track.Straight() {
				s.Track.Tick(c, t, -depth, 0, 1, s.Palette.Theme.Card)
			}
		}
	}
}

// Ruler labels round hash values under a straight strip, within bounds.
func (s Strip) Ruler(c *shape.Canvas, bounds shape.Rect) {
	t, a := s.Palette.Theme, s.Axis
	style := t.Small().Centered()
	room := style.Width(format.Hash(math.MaxUint64>>(64-a.Bits), a.Bits))*1.1 + 10
	if s.SlotWidth() < room {
		room += 40
	}
	stepBits := min(max(int(math.Ceil(math.Log2(room/s.SlotWidth()))), 0), a.Bits-1)
	first, edge := a.Slot(0)>>stepBits, bounds.X
	for i := range uint64(math.Ldexp(a.Slots(), -stepBits)) + 2 {
		slot := a.Start((first+i)<<stepBits) >> (64 - a.Bits)
		at := a.Middle(slot)
		if at > 1 {
			continue
		}
		label, anchor := format.Hash(slot, a.Bits), s.Track.At(at, -s.Thickness-15)
		half := style.Width(label) / 2
		anchor.X = shape.Clamp(anchor.X, bounds.X+half, bounds.Right()-half)
		if anchor.X-half >= edge-0.01 {
			s.Track.Tick(c, at, -s.Thickness-5, -s.Thickness, 1, t.Muted)
			edge = c.Text(label, anchor, style).Right() + 6
		}
	}
}

// RegionAt returns the region that holds a slot, or nil.
func RegionAt(regions []ring.Region, slot uint64) *ring.Region {
	for i := range regions {
		if r := &regions[i]; slot-r.First <= r.Last-r.First {
			return r
		}
	}
	return nil
}
