package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trigon/trigon/thumbnail"
)

// fileVersion is the newest format of the suite file. One that names no version has format 1, for good.
const fileVersion = 1

// A file is a parsed suite file.
type file struct {
	top      *section
	sections []*section // its [[case]] tables
}

// A section is settings for some models.
type section struct {
	where           string // for messages
	name            string
	models, exclude patterns
	settings        []Setting
}

// A table is decoded loosely and then checked key by key, since its keys are those that other packages list.
type table = map[string]any

// readFile takes a missing file as an empty one.
func readFile(dir string) (*file, error) {
	path := filepath.Join(dir, FileName)
	data, err := os.ReadFile(path)
	if _, linkErr := os.Lstat(path); err != nil && !errors.Is(linkErr, fs.ErrNotExist) {
		return nil, err
	}
	return parseFile(path, data)
}

func parseFile(path string, data []byte) (*file, error) {
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	var top table
	if err == nil {
		err = toml.Unmarshal(data, &top)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		path = fmt.Sprintf("%s:%d:%d", path, line, column)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not valid TOML: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if version, given := top["version"]; given && fmt.Sprint(version) != strconv.Itoa(fileVersion) {
		return nil, fmt.Errorf("%s: it has version = %#v, and this release reads version = %d", path, version, fileVersion)
	}
	cases, isList := top["case"].([]any)
	if !isList && top["case"] != nil {
		return nil, fmt.Errorf("%s: each case starts with [[case]], in double brackets", path)
	}
	f := new(file)
	if f.top, err = newSection(filepath.Dir(path), path, top, "version", "case"); err != nil {
		return nil, err
	}
	for i, item := range cases {
		where := fmt.Sprintf("%s: case %d", path, i+1)
		keys, isTable := item.(table)
		if !isTable {
			return nil, fmt.Errorf("%s: each case starts with [[case]]", where)
		}
		section, err := newSection(filepath.Dir(path), where, keys, "name")
		if err != nil {
			return nil, err
		}
		f.sections = append(f.sections, section)
	}
	return f, nil
}

// newSection reads a table, which may have its own keys beside those that all have.
func newSection(dir, where string, keys table, own ...string) (*section, error) {
	s := &section{where: where, models: patterns{"**"}}
	if name, ok := keys["name"].(string); ok && slices.Contains(own, "name") {
		s.where += fmt.Sprintf(" (%q)", name)
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if err := s.read(dir, key, keys[key], own); err != nil {
			return nil, fmt.Errorf("%s: %w", s.where, err)
		}
	}
	if err := new(spec).apply(s.settings); err != nil {
		return nil, fmt.Errorf("%s: %w", s.where, err)
	}
	return s, nil
}

func (s *section) read(dir, key string, value any, own []string) error {
	known := slices.Concat(own, []string{"models", "exclude"}, unfit, settingNames())
	if !slices.Contains(known, key) {
		return unknownKey(key, known)
	}
	if key == "version" || key == "case" {
		return nil
	}
	texts, err := words(key, value)
	if err != nil {
		return err
	}
	text := strings.Join(texts, ",")
	switch key {
	case "name":
		s.name = text
		return checkName(text)
	case "models":
		s.models = newPatterns(texts)
	case "exclude":
		s.exclude = newPatterns(texts)
	case "ignore-region":
		if !strings.Contains(strings.Join(texts, ""), ",") && text != "" { // One region, as four numbers.
			texts = []string{text}
		}
		for _, region := range texts {
			s.settings = append(s.settings, Setting{key, region})
		}
	case environmentKey:
		if text != "" && !filepath.IsAbs(text) {
			text = filepath.Join(dir, strings.ReplaceAll(text, `\`, "/"))
		}
		fallthrough
	default:
		s.settings = append(s.settings, Setting{key, text})
	}
	return nil
}

// words returns a value, or each of a list's, as the command line would have it.
func words(key string, value any) (texts []string, err error) {
	if _, isText := value.(string); !isText && (key == "color" || key == "background") { // 0xff8800 would read as decimal digits.
		return nil, fmt.Errorf(`%s must be a colour in quotes, such as "#ff8800"`, key)
	}
	switch value := value.(type) {
	case string, int64, bool:
		return []string{fmt.Sprint(value)}, nil
	case float64:
		return []string{strconv.FormatFloat(value, 'f', -1, 64)}, nil
	case []any:
		for _, item := range value {
			inner, err := words(key, item)
			if err != nil {
				return nil, err
			}
			texts = append(texts, strings.Join(inner, ","))
		}
		if key == "size" {
			texts = []string{strings.Join(texts, "x")}
		}
		return texts, nil
	}
	return nil, fmt.Errorf("%s must be a text in quotes, a number, true, false or a list", key)
}

// checkName allows what every file system does in a part of a file's name.
func checkName(name string) error {
	if name == "" || strings.ContainsAny(name, `/\<>:"|?*`) || strings.ContainsFunc(name, unicode.IsControl) {
		return errors.New(`a name goes into the golden's, so it must not be empty or have any of / \ < > : " | ? *`)
	}
	return nil
}

func unknownKey(key string, known []string) error {
	if isFlagOnly(key) {
		return fmt.Errorf("%s is not a key: give it as the flag --%[1]s", key)
	}
	if key == "name" || key == "version" {
		return fmt.Errorf("%s is misplaced: version goes above the first [[case]], and name below one", key)
	}
	if len(key) < 100 {
		plain := strings.ReplaceAll(strings.ToLower(strings.TrimLeft(key, "-")), "_", "-")
		nearest := slices.MinFunc(known, func(a, b string) int { return editDistance(plain, a) - editDistance(plain, b) })
		if editDistance(plain, nearest) <= 2 {
			return fmt.Errorf("unknown key %q: did you mean %q?", key, nearest)
		}
	}
	return fmt.Errorf("unknown key %q: the keys are models, exclude and the flags of pictures and tolerances", key)
}

// isFlagOnly reports whether a key is one of the paths and limits, which a checked-out file must not widen.
func isFlagOnly(key string) bool {
	for field := range reflect.TypeFor[thumbnail.Settings]().Fields() {
		if field.Tag.Get("name") == key {
			return true
		}
	}
	return false
}

// editDistance is Levenshtein's, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
