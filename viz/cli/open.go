package cli

import "ringscope/viz/internal/model/scenario"

type openCommand struct {
	From  sourceFlags `embed:""`
	Links linkFlags   `embed:""`
}

func (c *openCommand) Run(t terminal) error {
	if err := c.Links.check(); err != nil {
		return err
	}
	s := scenario.Welcome()
	if c.From.Source != "" || c.From.Ring.given() {
		in, err := c.From.read(t)
		if err != nil {
			return err
		}
		s = in.Scenario
	}
	return t.openWindow(s.Link(""), c.Links.BaseURL)
}
