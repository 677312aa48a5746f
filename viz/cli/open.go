package cli

import "ringscope/viz/internal/scenario"

type openCommand struct {
	From  sourceFlags `embed:""`
	Links linkFlags   `embed:""`
}

func (c *openCommand) Run(t terminal) error {
	s := scenario.Welcome()
	if c.From.Source != "" || c.From.Ring.given() {
		var err error
		if s, err = c.From.scenario(t); err != nil {
			return err
		}
	}
	return t.openWindow(s.Link(""), c.Links.BaseURL)
}
