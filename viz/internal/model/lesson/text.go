package lesson

import (
	"errors"
	"fmt"
	"strings"
)

// A Text is a paragraph.
type Text []Span

// A Span is some words, or else a live figure.
type Span struct {
	Words  string
	Figure *Figure
	Strong bool
}

// parseText reads words with {figures} and *emphasis*. A backslash escapes the next character.
func parseText(source string) (Text, error) {
	var text Text
	var words strings.Builder
	strong := false
	flush := func() {
		if words.Len() > 0 {
			text = append(text, Span{Words: words.String(), Strong: strong})
			words.Reset()
		}
	}
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\' && i+1 < len(source):
			i++
			words.WriteByte(source[i])
		case c == '*':
			flush()
			strong = !strong
		case c == '{':
			name, _, closed := strings.Cut(source[i+1:], "}")
			if !closed {
				return nil, errors.New("a { has no }")
			}
			figure, err := FigureNamed(name)
			if err != nil {
				return nil, err
			}
			flush()
			text = append(text, Span{Figure: figure, Strong: strong})
			i += len(name) + 1
		default:
			words.WriteByte(c)
		}
	}
	if strong {
		return nil, errors.New(`a * has no partner on its line; write \* for a star`)
	}
	flush()
	return text, nil
}

// Plain returns the text as one string, with each figure as show writes it.
func (t Text) Plain(show func(*Figure) string) string {
	var plain strings.Builder
	for _, span := range t {
		if span.Figure != nil {
			plain.WriteString(show(span.Figure))
		}
		plain.WriteString(span.Words)
	}
	return plain.String()
}

// A Formula is a row of terms.
type Formula []Term

// A Term is Text, or else a group: Over alone, or Over above Under, with a Root sign or without.
type Term struct {
	Text        Text
	Over, Under Formula
	Root        bool
}

const maxFormulaDepth = 4

// parseFormula reads text in which [a / b] is a fraction and sqrt[a] a root.
func parseFormula(source string) (Formula, error) {
	formula, rest, err := parseRow(strings.ReplaceAll(source, "sqrt[", "√["), 0)
	if err == nil && rest != "" {
		err = errors.New("a ] has no [")
	}
	return formula, err
}

// parseRow reads terms up to a closing bracket or, inside brackets, a fraction's slash.
func parseRow(source string, depth int) (row Formula, rest string, err error) {
	marks := "[]"
	if depth > 0 {
		marks += "/"
	}
	for {
		end := strings.IndexAny(source, marks)
		if end < 0 {
			end = len(source)
		}
		words, rest := source[:end], source[end:]
		opens, root := strings.HasPrefix(rest, "["), false
		if opens {
			words, root = strings.CutSuffix(words, "√")
		} else {
			words = strings.TrimRight(words, " ")
		}
		if len(row) == 0 {
			words = strings.TrimLeft(words, " ")
		}
		text, err := parseText(words)
		if err != nil {
			return nil, "", err
		}
		if len(text) > 0 {
			row = append(row, Term{Text: text})
		}
		if !opens {
			return row, rest, nil
		}
		group := Term{Root: root}
		if source, err = group.parse(rest[1:], depth+1); err != nil {
			return nil, "", err
		}
		row = append(row, group)
	}
}

// parse reads a group from after its opening bracket, and returns what follows it.
func (t *Term) parse(source string, depth int) (rest string, err error) {
	if depth > maxFormulaDepth {
		return "", fmt.Errorf("brackets go at most %d deep", maxFormulaDepth)
	}
	if t.Over, rest, err = parseRow(source, depth); err != nil {
		return "", err
	}
	under, fraction := strings.CutPrefix(rest, "/")
	if fraction {
		if t.Under, rest, err = parseRow(under, depth); err != nil {
			return "", err
		}
	}
	switch {
	case rest == "":
		return "", errors.New("a [ has no ]")
	case rest[0] == '/':
		return "", errors.New("a fraction has one /; put another fraction in brackets of its own")
	case len(t.Over) == 0 || fraction && len(t.Under) == 0:
		return "", errors.New("a fraction or a root is missing a part")
	}
	return rest[1:], nil
}

// Plain returns the formula on one line, with each figure as show writes it.
func (f Formula) Plain(show func(*Figure) string) string {
	operand := func(part Formula) string {
		plain := part.Plain(show)
		if strings.Contains(plain, " ") {
			return "(" + plain + ")"
		}
		return plain
	}
	var plain strings.Builder
	for _, term := range f {
		inner := term.Text.Plain(show) + term.Over.Plain(show)
		if term.Under != nil {
			inner = operand(term.Over) + " / " + operand(term.Under)
		}
		if term.Root {
			inner = "√(" + inner + ")"
		}
		plain.WriteString(inner)
	}
	return plain.String()
}
