package review

import "ringscope/viz/internal/result"

// OpenKeys replays a file of keys. It implements view.KeysOpener.
func (v *View) OpenKeys(name, content string) {
	v.traffic.keys = result.KeyFile{Name: name, Content: content}
}
