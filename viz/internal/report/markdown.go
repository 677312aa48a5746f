package report

import (
	"fmt"
	"regexp"
	"strings"

	"ringscope/viz/internal/review"
)

type markdown struct{ strings.Builder }

func (d *document) markdown() string {
	var m markdown
	m.block("# Ring review: %s", d.Subject)
	m.block("## "+[...]string{"✅", "⚠️", "❌"}[d.Verdict.Grade]+" %s", d.Verdict.Headline)
	m.block("%s", d.Verdict.Summary)
	m.list("✓ ", d.LimitsMet)
	for _, s := range d.Sections {
		m.section(s)
	}
	m.block("## Reproduce it")
	fmt.Fprintf(&m, "[Open this review in Ringscope](%s), or give that link to `ringscope report` in quotes.\n", destination(d.Link))
	if d.LinkNote != "" {
		m.WriteString("\n" + inert(d.LinkNote) + "\n")
	}
	return m.String()
}

// block writes a paragraph whose layout is ours and whose texts may be anyone's.
func (m *markdown) block(layout string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = inert(text)
	}
	fmt.Fprintf(m, layout+"\n\n", escaped...)
}

func (m *markdown) list(mark string, items []string) {
	for _, item := range items {
		m.WriteString("- " + mark + inert(item) + "\n")
	}
	if len(items) > 0 {
		m.WriteString("\n")
	}
}

func (m *markdown) section(s section) {
	m.block("## %s", s.Title)
	for _, text := range s.Text {
		m.block("%s", text)
	}
	for _, f := range s.Findings {
		m.block("### %s", f.Title)
		if f.Status == review.Resolved {
			m.block("**%s.** In v1: %s. %s", f.Tag(), f.Cost, f.Detail)
		} else {
			m.block("**%s: %s.** %s", f.Tag(), f.Cost, f.Detail)
		}
		if f.Preview != "" {
			fmt.Fprintf(m, "Fix: [%s](%s). %s\n\n", inert(f.Fix.Label), destination(f.Preview), inert(f.Outlook()))
		}
	}
	for _, f := range s.Figures {
		if len(f.Plain.Rows) > 0 {
			m.block("**%s**", f.Title)
			m.table(f.Plain)
		}
	}
	for _, t := range s.Tables {
		if t.Title != "" {
			m.block("**%s**", t.Title)
		}
		m.table(t)
	}
	if s.Ticked {
		m.list("✓ ", s.Items)
	} else {
		m.list("", s.Items)
	}
}

func (m *markdown) table(t table) {
	row := func(texts []string) {
		for _, text := range texts {
			m.WriteString("| " + strings.ReplaceAll(inert(text), "|", `\|`) + " ")
		}
		m.WriteString("|\n")
	}
	var head []string
	for _, text := range t.Head {
		head = append(head, sentence(text))
	}
	row(head)
	m.WriteString(strings.NewReplacer("l", "|---", "r", "|--:").Replace(t.Align) + "|\n")
	for _, cells := range t.Rows {
		var texts []string
		for _, c := range cells {
			if c.Note != "" {
				c.Text += " (" + c.Note + ")"
			}
			texts = append(texts, c.Text)
		}
		row(texts)
	}
	m.WriteString("\n")
}

var (
	// active matches what Markdown, or a forge that renders it, would act on:
	// markup, entities, mathematics, mentions, references, addresses and emoji.
	active    = regexp.MustCompile("[][<>*_~`\\\\&$@#|]|://|(?i:www\\.)|:[\\w+-]+:")
	backticks = regexp.MustCompile("`+")
)

// inert puts each word that would be acted on in a code span. Backslashes would
// not do: forges find mentions and addresses after taking them out.
func inert(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if !active.MatchString(word) {
			continue
		}
		fence := "`"
		for _, run := range backticks.FindAllString(word, -1) {
			fence = max(fence, run+"`")
		}
		if len(fence) > 1 {
			word = " " + word + " "
		}
		words[i] = fence + word + fence
	}
	return strings.Join(words, " ")
}

// destination writes an address so that nothing in it ends the link.
func destination(link string) string {
	return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C").Replace(link)
}
