package main

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/trigon/trigon/thumbnail"
)

// A command is what the arguments are parsed into, and then run.
type command interface {
	Run(ctx context.Context, out *streams) error
}

// run builds the grammar of the chosen command alone: reflecting over all of them would take as long as a picture.
func run(ctx context.Context, args []string, out *streams) error {
	if len(args) == 0 {
		return usageErrorf("name a model to draw, or try render demo (see render --help)")
	}
	if args[0] == "help" || args[0] == "version" {
		args = append(slices.Clone(args[1:]), "--"+args[0])
	}
	var chosen command = &drawCommand{}
	name, description := "render", "Draw 3D models without a GPU, and compare pictures."
	for field := range reflect.TypeFor[commands]().Fields() {
		if args[0] == strings.ToLower(field.Name) {
			chosen = reflect.New(field.Type).Interface().(command)
			name, description, args = name+" "+args[0], field.Tag.Get("help"), args[1:]
			break
		}
	}
	parser, err := kong.New(chosen,
		kong.Name(name),
		kong.Description(description),
		kong.Writers(out.stdout, out.stderr),
		kong.WithHyphenPrefixedParameters(true), // --azimuth -30
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(out),
		kong.PostBuild(func(k *kong.Kong) error { bindOptions(k, chosen); return nil }),
	)
	if err != nil {
		return err
	}
	if _, err := parser.Parse(args); err != nil {
		return usageErrorf("%w (see %s --help)", err, name)
	}
	return chosen.Run(ctx, out)
}

// listCommands returns the subcommands for the help page.
func listCommands() string {
	var list strings.Builder
	for field := range reflect.TypeFor[commands]().Fields() {
		fmt.Fprintf(&list, "  render %-12s %s\n", strings.ToLower(field.Name), field.Tag.Get("help"))
	}
	return list.String()
}

// A multiSized command takes any number of sizes where the options hold one.
type multiSized interface{ addSize(thumbnail.Size) }

// A selective command takes only one group of the options.
type selective interface{ optionGroup() string }

// bindOptions makes the flags that come from thumbnail.Options take their values
// as Options.Set does, with its messages, and adds their choices and defaults to the help.
func bindOptions(k *kong.Kong, chosen command) {
	fields := thumbnail.Fields()
	find := func(flag *kong.Flag) int {
		return slices.IndexFunc(fields, func(f thumbnail.Field) bool { return f.Name == flag.Name && f.Help == flag.Help })
	}
	if some, ok := chosen.(selective); ok {
		k.Model.Flags = slices.DeleteFunc(k.Model.Flags, func(flag *kong.Flag) bool {
			at := find(flag)
			return at >= 0 && fields[at].Group != some.optionGroup()
		})
	}
	for _, flag := range k.Model.Flags {
		at := find(flag)
		if at < 0 || flag.IsBool() {
			continue
		}
		field := fields[at]
		if choices := strings.Join(field.Choices, "|"); len(choices) > 16 {
			flag.Help = strings.Replace(flag.Help, ".", ": "+strings.Join(field.Choices, ", ")+".", 1)
			flag.PlaceHolder = strings.ToUpper(field.Name)
		} else if choices != "" {
			flag.PlaceHolder = choices
		}
		if field.Default != "" {
			flag.Help += " Default: " + field.Default + "."
		}
		if many, ok := chosen.(multiSized); ok && field.Name == "size" {
			flag.Help += " Several, with commas, make a picture each."
			flag.Mapper = sizesMapper(many)
		} else {
			flag.Mapper = checkedMapper(field.Name, flag.Mapper)
		}
	}
}

func inGroup(flag *kong.Flag, group string) bool { return flag.Group != nil && flag.Group.Key == group }

// isAboutDrawing reports whether a flag is one of the thumbnail.Settings that loading does not read.
func isAboutDrawing(flag *kong.Flag) bool {
	return flag.Name == "environment" || flag.Name == "max-pixels"
}

func checkedMapper(name string, mapper kong.Mapper) kong.MapperFunc {
	return func(ctx *kong.DecodeContext, target reflect.Value) error {
		if next := ctx.Scan.Peek(); next.IsEOL() {
			return errNoValue
		} else if err := new(thumbnail.Options).Set(name, next.String()); err != nil {
			return withoutName(err, name)
		}
		return mapper.Decode(ctx, target)
	}
}

func sizesMapper(many multiSized) kong.MapperFunc {
	return func(ctx *kong.DecodeContext, _ reflect.Value) error {
		next := ctx.Scan.Pop()
		if next.IsEOL() {
			return errNoValue
		}
		for text := range strings.SplitSeq(next.String(), ",") {
			var options thumbnail.Options
			if err := options.Set("size", text); err != nil {
				return withoutName(err, "size")
			}
			if text != "" {
				many.addSize(options.Size)
			}
		}
		return nil
	}
}

var errNoValue = errors.New("needs a value; in a shell, one that starts with # needs quotes")

// withoutName drops the option's name from the start of a message, since kong puts the flag's there.
func withoutName(err error, name string) error {
	return errors.New(strings.TrimPrefix(err.Error(), name+" "))
}
