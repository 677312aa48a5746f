package cli

import "errors"

type reportCommand struct {
	From  sourceFlags `embed:""`
	To    ringFlags   `embed:"" prefix:"to-" group:"Ring v2"`
	Links linkFlags   `embed:""`
}

func (c *reportCommand) Run(terminal) error { return errors.ErrUnsupported }
