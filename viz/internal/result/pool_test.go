package result

import (
	"slices"
	"testing"
	"time"

	"ringscope/viz/internal/model/scenario"
)

// A script is a Runner whose answers the test gives.
type script struct {
	deliver            func(Message)
	started, cancelled []uint64
}

func (s *script) Start(id uint64, _ Job) { s.started = append(s.started, id) }
func (s *script) Cancel(id uint64)       { s.cancelled = append(s.cancelled, id) }

func scripted() (*Pool, *script) {
	s := &script{}
	return NewPool(func(deliver func(Message)) Runner { s.deliver = deliver; return s }), s
}

func lookupOf(key string) Lookup { return Lookup{scenario.DefaultRing(), key} }

// pass wants the lookup of each key in turn, within one pass.
func pass(pool *Pool, slot *Slot[Lookup, Route], keys ...string) {
	for _, key := range keys {
		slot.Want(pool, lookupOf(key))
	}
	pool.EndPass()
}

func TestAPassStartsOnlyTheJobThatItWantsLast(t *testing.T) {
	pool, s := scripted()
	var slot Slot[Lookup, Route]
	pass(pool, &slot, "before the edit", "after")
	s.deliver(Message{ID: 1, Done: true, Result: &Route{}})
	if pool.Poll(0); slot.Ready() == nil || slot.For.Key != "after" || len(s.started) != 1 {
		t.Errorf("started %v and ended on %+v", s.started, slot)
	}
}

func TestADragShowsQuickResultsAndEndsOnTheNewest(t *testing.T) {
	pool, s := scripted()
	var slot Slot[Lookup, Route]
	for _, key := range []string{"a", "b", "c"} {
		pass(pool, &slot, key)
	}
	s.deliver(Message{ID: 1, Done: true, Result: &Route{Hash: 1}})
	pool.Poll(time.Millisecond)
	if slot.For.Key != "a" || slot.Ready() != nil {
		t.Errorf("the outdated result should show without being ready: %+v", slot)
	}
	pass(pool, &slot, "c")
	s.deliver(Message{ID: 2, Done: true, Result: &Route{Hash: 3}})
	pool.Poll(2 * time.Millisecond)
	if pass(pool, &slot, "c"); slot.Ready().Hash != 3 || len(s.started) != 2 {
		t.Errorf("started %v and ended on %+v", s.started, slot)
	}
}

func TestSlowOutdatedAndUnreadJobsAreCancelled(t *testing.T) {
	pool, s := scripted()
	var slot Slot[Lookup, Route]
	pass(pool, &slot, "a")
	pass(pool, &slot, "b")
	pool.Poll(2 * patience)
	pass(pool, &slot, "b")
	s.deliver(Message{ID: 1, Done: true, Result: &Route{}})
	if pool.Poll(2 * patience); slot.Result != nil {
		t.Error("a cancelled job's result was taken")
	}
	pool.EndPass()
	pool.EndPass()
	if !slices.Equal(s.cancelled, []uint64{1, 2}) || pool.Busy() {
		t.Errorf("cancelled %v", s.cancelled)
	}
}

func TestALostJobIsTriedOnceMore(t *testing.T) {
	pool, s := scripted()
	var slot Slot[Lookup, Route]
	for id := range uint64(4) {
		pass(pool, &slot, "a")
		s.deliver(Message{ID: id + 1, Done: true, Lost: true, Err: "died"})
		pool.Poll(0)
	}
	if len(s.started) != 2 || slot.Err == nil || !slot.Fresh() {
		t.Errorf("started %v and ended with %v", s.started, slot.Err)
	}
}

func TestASilentJobIsShownAsSlow(t *testing.T) {
	pool, _ := scripted()
	var slot Slot[Lookup, Route]
	pass(pool, &slot, "a")
	if !pool.Poll(2*patience) || !slot.Slow(pool) || pool.Poll(3*patience) {
		t.Error("there should be one pass, in which the job is slow")
	}
}
