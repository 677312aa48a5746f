package scenario

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ringscope/viz/internal/model/fleet"
)

func namedRing(t *testing.T, names string) Ring {
	t.Helper()
	var servers []fleet.Server
	for name := range strings.FieldsSeq(names) {
		servers = append(servers, fleet.Server{Name: name, Weight: 1})
	}
	r, err := DefaultRing().With(Settings{"fleet": string(FleetOf(servers))})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestServersKeepTheirLettersAndColorsThroughAnyEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, start := range []Ring{namedRing(t, "a b c d e f g h i j"), DefaultRing().Resized(11), DefaultRing().Resized(26)} {
		s := Default()
		s.Ring = start
		for step := range 120 {
			before, i := s.Ring.Roster(), random.IntN(s.Ring.N)
			switch choice := random.IntN(8); {
			case choice < 4:
				s.Ring, _ = s.Ring.WithoutServer(i)
			case choice < 6:
				s.Ring = s.Ring.Resized(min(s.Ring.N+1+random.IntN(2), len(letters)))
			case choice < 7:
				s.Ring = s.Ring.WithServerWeight(i, 2)
			default:
				s.Ring, _ = s.Ring.WithServerDown(i, !before.At(i).Down)
			}
			after, tags, colors := s.Ring.Roster(), map[string]bool{}, map[int]bool{}
			for i, server := range after.All() {
				tags[after.Tag(i)], colors[after.Color(i)] = true, true
				was, colored := before.Index(server.Name), max(before.Len(), after.Len()) <= Colors
				if was >= 0 && (after.Tag(i) != before.Tag(was) || colored && after.Color(i) != before.Color(was)) {
					t.Fatalf("step %d: %s changed from\n%s\nto\n%s", step, server.Name, before.ring.Fleet, s.Ring.Fleet)
				}
			}
			if n := after.Len(); len(tags) != n || n <= Colors && len(colors) != n {
				t.Fatalf("step %d: servers share a letter or a color:\n%s", step, s.Ring.Fleet)
			}
			if fromFile, err := ParseFile(string(s.File())); err != nil || fromFile != s || mustParse(t, s.Link("")) != s {
				t.Fatalf("step %d: %v: this does not open again:\n%s", step, err, s.File())
			}
		}
	}
}

func TestLettersAreSavedOnlyWhereTheyDoNotFollowFromTheList(t *testing.T) {
	r := namedRing(t, "a b c")
	shorter, _ := r.WithoutServer(2)
	down, _ := r.WithServerDown(0, true)
	generated, _ := DefaultRing().Resized(3).WithoutServer(0)
	marked, _ := down.WithoutServer(1)
	for got, want := range map[Fleet]Fleet{
		shorter.Fleet: "a\t1\t1\nb\t1\t1", down.Fleet: "a\t1\t1\tdown\nb\t1\t1\nc\t1\t1",
		generated.Fleet: "10.0.0.1:443\t1\t2", marked.Fleet: "a\t1\t1\tdown A\nc\t1\t1\tC",
	} {
		if got != want {
			t.Errorf("the fleet is %q, want %q", got, want)
		}
	}
}

func TestALinkWithoutLettersKeepsItsNamedChange(t *testing.T) {
	s, err := Parse(Settings{"fleet": string(namedRing(t, "a b c").Fleet), "change": "leave", "to-fleet": string(namedRing(t, "b c").Fleet)})
	if err != nil || s.TargetChange() != Leave {
		t.Errorf("%v: the change is %q", err, s.TargetChange())
	}
}

func TestLettersInAFileEditedByHand(t *testing.T) {
	file := func(first string) string {
		return `{"ringscope": 1, "fleet": [{"name": "a", "weight": 1` + first + `}, {"name": "b", "weight": 1, "letter": "A"}]}`
	}
	for first, want := range map[string]string{``: "BA", `, "letter": "Q"`: "QA", `, "letter": "A"`: "AB"} {
		s, err := ParseFile(file(first))
		if roster := s.Ring.Roster(); err != nil || roster.Tag(0)+roster.Tag(1) != want || roster.Color(0) == roster.Color(1) {
			t.Errorf("%q: %v: the fleet is %q", first, err, s.Ring.Fleet)
		}
	}
	for _, first := range []string{`, "letter": "é"`, `, "letter": "AB"`, `, "letter": "B", "color": 9`, `, "color": 1`} {
		if _, err := ParseFile(file(first)); err == nil || !strings.Contains(err.Error(), "server 1") {
			t.Errorf("%q gave %v", first, err)
		}
	}
}

func TestEqualWeightsStartFromAFleetsOneWeight(t *testing.T) {
	r := namedRing(t, "a b").WithWeightFactor(100).WithWeights(Equal)
	if r.Weight != 100 || r.WithWeights(Own).Roster().At(1).Weight != 100 {
		t.Errorf("the ring is %+v", r)
	}
}

func TestAGeneratedServerKeepsItsNumberInALargeFleet(t *testing.T) {
	r, err := DefaultRing().Resized(100).WithoutServer(1)
	if tag := r.Roster().Tag(7); err != nil || tag != "#9" {
		t.Errorf("the ninth server became %s (%v)", tag, err)
	}
}
