package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"ringscope/viz/internal/host"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
)

type reportCommand struct {
	From  sourceFlags `embed:""`
	To    ringFlags   `embed:"" prefix:"to-" group:"Ring v2"`
	Links linkFlags   `embed:""`

	Output   string  `short:"o" placeholder:"FILE" help:"Write the report to a file, and not to standard output."`
	Format   string  `placeholder:"html|markdown" help:"Default: markdown for an output file that ends in .md, otherwise html."`
	Keys     string  `placeholder:"FILE" help:"Real traffic: one key a line, with an optional count. - is standard input."`
	MaxLoad  *string `placeholder:"1.25" help:"Exit 1 if the busiest server, after any change, has more than this times its fair share."`
	MaxMoved *string `placeholder:"0.1" help:"Exit 1 if the change moves more than this fraction of the keys; 10% works too."`
}

func (c *reportCommand) Run(t terminal) error {
	job, err := c.job(t)
	if err != nil {
		return err
	}
	switch c.Keys {
	case "":
	case "-":
		job.Keys = result.KeyFile{Name: "standard input", Stream: t.in}
	default:
		file, err := os.Open(c.Keys)
		if err != nil {
			return err
		}
		defer file.Close()
		job.Keys = result.KeyFile{Name: filepath.Base(c.Keys), Stream: file}
		if info, err := file.Stat(); err == nil {
			job.Keys.Size = info.Size()
		}
	}
	written, err := runJob(t, job)
	if err != nil {
		return err
	}
	if c.Output == "" || c.Output == "-" {
		_, err = io.WriteString(t.out, written.Content)
	} else if err = host.WriteFile(c.Output, []byte(written.Content)); err == nil {
		fmt.Fprintf(t.err, "%s\nWrote %s\n", written.Headline, c.Output)
	}
	if err == nil && written.Failures != "" {
		return fmt.Errorf("%w: %s", errCheckFailed, written.Failures)
	}
	return err
}

func (c *reportCommand) job(t terminal) (job result.Report, err error) {
	if job.Format, err = c.format(); err != nil {
		return job, err
	}
	if err := c.Links.check(); err != nil {
		return job, err
	}
	in, err := c.From.read(t)
	if err != nil {
		return job, err
	}
	to, toFile, err := in.target(t, c.To)
	if err != nil {
		return job, err
	}
	s := in.WithChange("")
	if to != s.Ring {
		s = s.WithTarget(to)
	}
	s.Camera.View, s.Camera.Enlarged, s.Lessons = "review", "", scenario.Default().Lessons
	limits := scenario.Settings{}
	for key, value := range map[string]*string{"max-load": c.MaxLoad, "max-moved": c.MaxMoved} {
		if value != nil {
			limits[key] = *value
		}
	}
	if s.Review.Limits, err = s.Review.Limits.With(limits); err != nil {
		return job, err
	}
	job.Source, job.TargetSource, job.Notes = in.title(), toFile.title(), in.fleet.notes()+toFile.notes()
	job.Scenario, job.Link = s, s.Link(c.Links.BaseURL)
	return job, nil
}

func (c *reportCommand) format() (result.ReportFormat, error) {
	switch extension := strings.ToLower(filepath.Ext(c.Output)); {
	case c.Format == "markdown", c.Format == "md", c.Format == "" && (extension == ".md" || extension == ".markdown"):
		return result.Markdown, nil
	case c.Format == "html", c.Format == "":
		return result.HTML, nil
	}
	return "", fmt.Errorf("--format must be html or markdown, not %q", c.Format)
}
