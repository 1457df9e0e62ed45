// Package suite tests a folder of models against approved pictures, its goldens.
//
//	s, err := suite.Open("models")
//	outcome, err := s.Run(ctx, suite.Mode{})
//
// Every model is one case, unless the folder's suite.toml says otherwise. A golden also records where its
// model stood and which way it faced, since framing and two-sided drawing keep both out of the picture.
package suite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/model"
)

// The names of what a suite keeps in its folder.
const (
	FileName      = "suite.toml"
	goldenFolder  = "golden"
	failureFolder = "golden-failures"
)

// A Suite is the cases of a folder.
type Suite struct {
	Dir   string
	Cases []Case // those of one model are together
	// Unread are the files, not excluded, that have no case because their format is not read.
	Unread []batch.Input
}

// A Case is one picture of one model.
type Case struct {
	// Name is the model's path in the folder, then any name and view from the suite file, with dots between.
	Name  string
	Model batch.Input
	spec
}

// Open lists the cases of a folder, which may also be named by its suite file.
// The overrides apply to every case, after that file's settings.
func Open(dir string, overrides ...Setting) (*Suite, error) {
	switch info, err := os.Stat(dir); {
	case err != nil:
		return nil, err
	case !info.IsDir() && filepath.Base(dir) == FileName:
		dir = filepath.Dir(dir)
	case !info.IsDir():
		return nil, fmt.Errorf("%s is neither a folder of models nor its %s", dir, FileName)
	}
	if err := new(spec).apply(overrides); err != nil {
		return nil, err
	}
	file, err := readFile(dir)
	if err != nil {
		return nil, err
	}
	models, unread, err := batch.Find(dir)
	if err != nil {
		return nil, err
	}
	if models[0].Name == "." { // The folder itself stands for why it gave no model.
		_, err := models[0].Load(context.Background(), model.Loader{}, model.Options{}, nil)
		return nil, err
	}
	cases, err := file.cases(models, overrides)
	if err != nil {
		return nil, err
	}
	unread = slices.DeleteFunc(unread, func(input batch.Input) bool { return file.top.exclude.match(input.Name) })
	return &Suite{dir, cases, unread}, nil
}

func (s *Suite) golden(name string) string {
	return filepath.Join(s.Dir, goldenFolder, filepath.FromSlash(name)+".png")
}

// cases applies the file to the models, which are sorted by name.
func (f *file) cases(models []batch.Input, overrides []Setting) (cases []Case, err error) {
	plain, err := f.top.choose(models)
	if err != nil {
		return nil, err
	}
	adjusted, added := make([][]*section, len(models)), make([][]*section, len(models))
	for _, i := range plain {
		added[i] = []*section{{where: f.top.where}}
	}
	for _, section := range f.sections {
		chosen, err := section.choose(models)
		if err != nil {
			return nil, err
		}
		for _, i := range chosen {
			switch {
			case section.name == "":
				adjusted[i] = append(adjusted[i], section)
			case !f.top.exclude.match(models[i].Name):
				added[i] = append(added[i], section)
			}
		}
	}
	for i, input := range models {
		for _, own := range added[i] {
			specs, err := resolve(slices.Concat([]*section{f.top}, adjusted[i], []*section{own}), overrides)
			if err != nil {
				return nil, err
			}
			for _, spec := range specs {
				cases = append(cases, Case{joinName(input.Name, own.name, spec.views), input, spec})
			}
		}
	}
	if cases == nil {
		return nil, fmt.Errorf("%s: no case is left to test", f.top.where)
	}
	return cases, f.checkNames(cases)
}

func joinName(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

// resolve lays sections over one another, and returns a spec for each view.
func resolve(layers []*section, overrides []Setting) ([]spec, error) {
	var s spec
	for _, layer := range layers {
		if err := s.apply(layer.settings); err != nil {
			return nil, fmt.Errorf("%s: %w", layer.where, err)
		}
	}
	err := s.apply(overrides)
	return s.eachView(), err
}

// checkNames refuses two cases that would share a golden, be it only where letter case does not count.
func (f *file) checkNames(cases []Case) error {
	seen := make(map[string]bool, len(cases))
	for _, c := range cases {
		key := c.Model.Name + strings.ToLower(c.Name[len(c.Model.Name):])
		if seen[key] {
			return fmt.Errorf("%s: two cases are named %q: give each its own name", f.top.where, c.Name)
		}
		seen[key] = true
	}
	return nil
}
