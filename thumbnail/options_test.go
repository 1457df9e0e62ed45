package thumbnail

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/trigon/trigon/model"
)

// parse sets options from "name=value" words.
func parse(t testing.TB, words string) (o Options) {
	t.Helper()
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		if err := o.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

func TestSpellingsShareOneString(t *testing.T) {
	for want, spellings := range map[string][]string{
		"":                                      {"size=512", "samples=4 zoom=1.0 margin=4 mode=SHADED", "orthographic=false", "view=top view="},
		"--size=64x64":                          {"size=64", "size=64X64", "size=64×64"},
		"--background='#ff0000'":                {"background=red", "background=#F00", "background=f00f", "background=FF0000"},
		"--background='#00000000'":              {"background=transparent"},
		"--format=jpeg":                         {"format=JPG"},
		"--azimuth=0 --margin=0":                {"margin=0 azimuth=0.0"},
		"--orthographic --eye=1,-2.5,3e+06":     {"eye=1,-2.5,3000000 orthographic=1"},
		`--camera='it'\''s' --up=z --time=0.25`: {"up=+Z camera=it's time=.25"},
	} {
		for _, words := range spellings {
			if got := parse(t, words).String(); got != want {
				t.Errorf("%s gives %q, want %q", words, got, want)
			}
		}
	}
	if got := (Options{Background: "Red", View: "TOP"}).String(); got != "--background='#ff0000' --view=top" {
		t.Errorf("a literal gives %q", got)
	}
}

func TestSetNamesWhatItExpects(t *testing.T) {
	for word, want := range map[string]string{
		"colour=red":       `there is no option "colour"`,
		"size=0":           "size must be WIDTHxHEIGHT",
		"size=20000x1":     "to 16384",
		"samples=2":        "samples must be 1 or 4",
		"quality=1.5":      "a whole number from 1 to 4",
		"zoom=0":           "from 0.01 to 1000",
		"azimuth=NaN":      "azimuth must be a number",
		"eye=1,2":          "three numbers",
		"eye=1,2,inf":      "three numbers",
		"color=#12345":     "a hex colour",
		"views=top,top":    "views must be all, or some of",
		"views=,":          "views must be all, or some of",
		"no-shadow=please": "true or false",
	} {
		name, value, _ := strings.Cut(word, "=")
		var o Options
		if err := o.Set(name, value); !errors.Is(err, ErrOption) || !strings.Contains(err.Error(), want) || o != (Options{}) {
			t.Errorf("%s: got %v and %q, want %q", word, err, o, want)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, o := range []Options{
		{Samples: 3}, {Size: Size{Width: 5}}, {Background: "reddish"}, {Elevation: new(91.0)},
		parse(t, "camera=0 view=top"), parse(t, "eye=1,1,1 azimuth=0"), parse(t, "eye=1,1,1 target=1,1,1"),
		parse(t, "turntable=8 format=jpeg"), parse(t, "mode=depth format=webp"), parse(t, "views=all turntable=4"),
		parse(t, "size=8192 quality=3"), parse(t, "size=5000 views=all format=webp"),
	} {
		if err := (Settings{}).Check(o); !errors.Is(err, ErrOption) {
			t.Errorf("%q gives %v, want a bad option", o, err)
		}
	}
	small := Settings{MaxPixels: 100 * 100 * 4}
	if err := small.Check(parse(t, "size=100 quality=2")); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for _, words := range []string{"size=201", "size=100 quality=3", "size=100 turntable=9", "size=100 views=all"} {
		if err := small.Check(parse(t, words)); !errors.Is(err, model.ErrLimit) {
			t.Errorf("%s gives %v, want the limit", words, err)
		}
	}
}

func TestWith(t *testing.T) {
	got := parse(t, "size=64 view=top samples=1").With(parse(t, "view=left margin=0 samples=4"))
	if want := "--size=64x64 --view=left --margin=0"; got.String() != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryOptionIsDescribed(t *testing.T) {
	if len(Fields()) != reflect.TypeFor[Options]().NumField() {
		t.Fatal("some option is not listed")
	}
	for _, f := range Fields() {
		numeric := f.Type == "integer" || f.Type == "number"
		if f.Name == "" || f.Help == "" || f.Group == "" || numeric && f.Choices == nil && f.Min >= f.Max {
			t.Errorf("%+v lacks a tag", f)
		}
	}
}

func TestBytes(t *testing.T) {
	for text, want := range map[string]Bytes{"12": 12, "1.5kB": 1500, "500 MB": 5e8, "2GiB": 2 << 30, "3g": 3e9, "": 0, "-1": 0, "5 bits": 0, "1e30": 0} {
		var got Bytes
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %d, %v; want %d", text, got, err, want)
		}
	}
}

// FuzzSet checks that whatever Set takes is valid, and survives its canonical form.
func FuzzSet(f *testing.F) {
	for i := range Fields() {
		for _, value := range []string{"1", "top", "#abc", "1,2,3", "3x4", "true"} {
			f.Add(uint8(i), value)
		}
	}
	f.Fuzz(func(t *testing.T, index uint8, value string) {
		var o, again Options
		if o.Set(Fields()[int(index)%len(Fields())].Name, value) != nil {
			return
		}
		for name, canonical := range o.All() {
			if err := again.Set(name, canonical); err != nil {
				t.Fatal(err)
			}
		}
		if err := o.Validate(); err != nil || again.String() != o.String() {
			t.Fatalf("%q became %q: %v", o, again, err)
		}
	})
}
