package scenario

import "ringscope/ring"

// A Preset is a ring worth looking at.
type Preset struct {
	Title, Story string
	Ring         Ring
	// Span is how much of the number line its window starts on.
	Span float64
}

func preset(title, story string, span float64, change func(r *Ring)) Preset {
	r := DefaultRing()
	change(&r)
	return Preset{title, story, r, span}
}

// Presets are offered in this order; the first is the welcome scene.
var Presets = []Preset{
	preset("Six servers", "A ring small enough to see every point", 0.375, func(r *Ring) { r.N, r.K = 6, 4 }),
	preset("One point each", "With one point a server, load is wildly uneven", 0.375, func(r *Ring) { r.N, r.K = 8, 1 }),
	preset("Two tiers", "A heavier server gets more points, and so more keys", 1.0/32, func(r *Ring) { r.N, r.K, r.Weights = 8, 40, Tiers }),
	preset("8-bit collisions", "With 256 slots, points land on each other", 0.125, func(r *Ring) { r.N, r.K, r.Bits = 6, 16, 8 }),
	preset("nginx, 100 × 160", "The ring that nginx builds for 100 servers", 1.0/512, func(r *Ring) { r.System = ring.Nginx }),
	preset("2,048 × 160", "A large fleet on Pingora v2", 1.0/8192, func(r *Ring) { r.System, r.N = ring.PingoraV2, 2048 }),
	FullScale,
}

// FullScale is the ring of Cloudflare's post.
var FullScale = preset("2,048 × 100,000", "Full scale: 204.8 million points, computed exactly", 1.0/(1<<22), func(r *Ring) { r.System, r.N, r.Weight = ring.PingoraV2, 2048, 625 })

// With returns s showing a preset.
func (s Scenario) With(p Preset) Scenario {
	s.Ring = p.Ring
	s.Camera.Span, s.Camera.Selected = p.Span, ""
	return s
}

// Welcome returns the scene that the app opens on.
func Welcome() Scenario {
	s := Default().With(Presets[0])
	s.Key = "/img/dog.png"
	s.Camera.From = 3 << 60
	return s
}
