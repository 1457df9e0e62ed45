package main

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/trigon/trigon/thumbnail"
)

type completionsCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"The shell: bash, zsh or fish."`
}

// A grammar is what can be typed after one command.
type grammar struct {
	name, help string   // empty for drawing, which has no name
	words      []string // what its arguments may be, where they are not files
	flags      []*kong.Flag
}

func (c *completionsCommand) Run(_ context.Context, out *streams) error {
	draw, err := grammarOf(&drawCommand{})
	if err != nil {
		return err
	}
	var named []grammar
	for field := range reflect.TypeFor[commands]().Fields() {
		g, err := grammarOf(reflect.New(field.Type).Interface().(command))
		if err != nil {
			return err
		}
		g.name, g.help = strings.ToLower(field.Name), field.Tag.Get("help")
		named = append(named, g)
	}
	script := map[string]func(grammar, []grammar) string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[c.Shell]
	_, err = io.WriteString(out.stdout, script(draw, named))
	return err
}

func grammarOf(c command) (g grammar, err error) {
	parser, err := kong.New(c)
	if err != nil {
		return g, err
	}
	bindOptions(parser, c)
	if hook, ok := c.(interface{ BeforeReset(*kong.Kong) error }); ok {
		err = hook.BeforeReset(parser)
	}
	for _, argument := range parser.Model.Positional {
		if argument.Enum != "" {
			g.words = argument.EnumSlice()
		}
	}
	g.flags = slices.DeleteFunc(parser.Model.Flags, func(flag *kong.Flag) bool { return flag.Hidden })
	return g, err
}

// choices returns the values that a flag takes, with spaces between, or "" if they cannot be listed.
func choices(flag *kong.Flag) string {
	for _, field := range thumbnail.Fields() {
		if field.Name == flag.Name || field.Name == "mode" && flag.Target.Type() == reflect.TypeFor[[]thumbnail.Mode]() {
			return strings.Join(field.Choices, " ")
		}
	}
	return ""
}

func spellings(flag *kong.Flag) []string {
	if flag.Short != 0 {
		return []string{"--" + flag.Name, "-" + string(flag.Short)}
	}
	return []string{"--" + flag.Name}
}

// summary returns the first sentence of a help text.
func summary(help string) string {
	first, _, _ := strings.Cut(help, ". ")
	return strings.TrimSuffix(first, ".")
}

// quoted makes text one word, in all three shells.
func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func commandNames(named []grammar) string {
	var names []string
	for _, g := range named {
		names = append(names, g.name)
	}
	return strings.Join(names, " ")
}

func bashScript(draw grammar, named []grammar) string {
	var cases strings.Builder
	draw.name = "*"
	for _, g := range append(slices.Clone(named), draw) {
		var flags []string
		fmt.Fprintf(&cases, "\t%s)\n\t\twords=%s\n\t\tcase $previous in\n", g.name, quoted(strings.Join(g.words, " ")))
		for _, flag := range g.flags {
			flags = append(flags, spellings(flag)...)
			if !flag.IsBool() {
				fmt.Fprintf(&cases, "\t\t%s) words=%s ;;\n", strings.Join(spellings(flag), "|"), quoted(choices(flag)))
			}
		}
		fmt.Fprintf(&cases, "\t\t*) [[ $current == -* ]] && words=%s ;;\n\t\tesac ;;\n", quoted(strings.Join(flags, " ")))
	}
	return `_render() {
	local current=$2 previous=$3 words word
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}
	case ${COMP_WORDS[1]} in
` + cases.String() + `	esac
	COMPREPLY=()
	if [[ $COMP_CWORD == 1 && $current != -* ]]; then
		words=` + quoted(commandNames(named)) + `
		COMPREPLY=($(compgen -W "$words" -- "$current"))
		((${#COMPREPLY[@]})) || return 0
		while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$current")
	else
		COMPREPLY=($(compgen -W "$words" -- "$current"))
	fi
}
complete -o default -o filenames -F _render render
`
}

func zshScript(draw grammar, named []grammar) string {
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`).Replace
	arguments := func(g grammar) string {
		specs := []string{"_arguments -S"}
		for _, flag := range g.flags {
			for _, spelling := range spellings(flag) {
				if flag.IsBool() {
					specs = append(specs, quoted(fmt.Sprintf("%s[%s]", spelling, escape(summary(flag.Help)))))
					continue
				}
				if strings.HasPrefix(spelling, "--") {
					spelling += "="
				}
				specs = append(specs, quoted(fmt.Sprintf("*%s[%s]:%s:%s", spelling, escape(summary(flag.Help)), flag.Name, zshAction(choices(flag)))))
			}
		}
		return strings.Join(append(specs, quoted("*:argument:"+zshAction(strings.Join(g.words, " ")))), " \\\n\t\t")
	}
	var cases, list strings.Builder
	for _, g := range named {
		fmt.Fprintf(&cases, "%s)\n\tshift words; ((CURRENT--))\n\t%s ;;\n", g.name, arguments(g))
		fmt.Fprintf(&list, "\t%s\n", quoted(g.name+":"+summary(g.help)))
	}
	return `#compdef render
local -a subcommands=(
` + list.String() + `)
local subcommand
((CURRENT > 2)) && subcommand=$words[2]
case $subcommand in
` + cases.String() + `*)
	((CURRENT == 2)) && _describe command subcommands
	` + arguments(draw) + ` ;;
esac
`
}

func zshAction(words string) string {
	if words == "" {
		return "_files"
	}
	return "(" + words + ")"
}

func fishScript(draw grammar, named []grammar) string {
	var script strings.Builder
	script.WriteString(`function __render_command
	set -l typed (commandline -opc)
	contains -- "$typed[2]" $argv
end
`)
	add := func(g grammar, condition string) {
		start := "complete -c render -n " + quoted(condition)
		if g.words != nil {
			fmt.Fprintf(&script, "%s -f -a %s\n", start, quoted(strings.Join(g.words, " ")))
		}
		for _, flag := range g.flags {
			fmt.Fprintf(&script, "%s -l %s", start, flag.Name)
			if flag.Short != 0 {
				fmt.Fprintf(&script, " -s %c", flag.Short)
			}
			if values := choices(flag); values != "" {
				script.WriteString(" -x -a " + quoted(values))
			} else if !flag.IsBool() {
				script.WriteString(" -r")
			}
			fmt.Fprintf(&script, " -d %s\n", quoted(summary(flag.Help)))
		}
	}
	add(draw, "not __render_command "+commandNames(named))
	for _, g := range named {
		fmt.Fprintf(&script, "complete -c render -n '__render_command \"\"' -a %s -d %s\n", g.name, quoted(summary(g.help)))
		add(g, "__render_command "+g.name)
	}
	return script.String()
}
