package suite

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/golden/report"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/thumbnail"
)

// A subject is a loaded model, which its cases share while they have one pose.
type subject struct {
	pose     model.Options
	scene    *scene.Scene
	err      error
	names    partNames
	surfaces []surface // nil until a picture has given the bounds
}

// A check is the testing of one case.
type check struct {
	*run
	Case
	*subject
	*Result
	renderer *thumbnail.Renderer
}

// testModel fills in the results of one model's cases. Only the end of the context stops it.
func (r *run) testModel(ctx context.Context, renderer *thumbnail.Renderer, cases []Case, results []Result) error {
	var loaded *subject
	for i, c := range cases {
		start, result := time.Now(), &results[i]
		if pose := c.options.Pose(); loaded == nil || !reflect.DeepEqual(pose, loaded.pose) {
			loaded = load(ctx, renderer, c, pose)
		}
		err := loaded.err
		if err == nil {
			err = check{r, c, loaded, result, renderer}.do(ctx)
		}
		switch {
		case err != nil && ctx.Err() != nil:
			return err
		case c.Model.IsNoModel(err) && isMissing(r.golden(c.Name)):
			result.stop(Skipped, c, err)
		case err != nil:
			result.stop(Broken, c, err)
		}
		result.Elapsed = time.Since(start)
	}
	return nil
}

// stop ends a case without a verdict. The case's name already says which model an error is about.
func (r *Result) stop(status Status, c Case, err error) {
	r.Status, r.Summary = status, strings.TrimPrefix(err.Error(), c.Model.Path+": ")
}

func load(ctx context.Context, renderer *thumbnail.Renderer, c Case, pose model.Options) *subject {
	loaded, err := c.Model.Load(ctx, renderer.Settings.Loader(), pose, nil)
	if err != nil {
		return &subject{pose: pose, err: err}
	}
	return &subject{pose: pose, scene: loaded.Scene, names: nameParts(loaded.Scene)}
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// do returns an error if there is no verdict: the model cannot be drawn, or its golden cannot be had.
func (c check) do(ctx context.Context) error {
	c.renderer.Settings.Environment = c.environment
	picture, err := c.renderer.Draw(ctx, c.scene, c.options)
	if err != nil {
		return err
	}
	c.Warnings = picture.Warnings
	if c.surfaces == nil {
		c.surfaces = measureSurfaces(c.scene, c.names, picture.Bounds)
	}
	now := &record{recordFormat, thumbnail.Version(), c.options.String(), picture.Camera, picture.Bounds.Min, picture.Bounds.Max, c.surfaces}
	entry, err := c.judge(ctx, picture, now)
	if err != nil {
		return err
	}
	if entry.Status != report.Passed && c.Update {
		if err := c.accept(picture.Image, now, &entry); err != nil {
			return err
		}
	}
	c.publish(c.Result, entry)
	return nil
}

// judge compares a picture with its golden.
func (c check) judge(ctx context.Context, picture *thumbnail.Picture, now *record) (report.Entry, error) {
	path := c.golden(c.Case.Name)
	want, text, err := golden.ReadFile(path)
	switch {
	case errors.Is(err, golden.ErrLFSPointer): // The real golden may well be right, so an update must not replace it.
		return report.Entry{}, err
	case errors.Is(err, fs.ErrNotExist):
		return report.Entry{Status: report.Missing, Summary: path + " is missing", Got: picture.Image}, nil
	case err != nil:
		return report.Entry{Status: report.Failed, Summary: err.Error(), Got: picture.Image}, nil //nolint:nilerr // A damaged golden fails, and an update mends it.
	}
	result, err := c.compare(want, picture)
	if err != nil {
		return report.Entry{}, err
	}
	var faults []string
	was, err := parseRecord(text)
	if err == nil {
		faults = was.hiddenChanges(now, c.tolerance)
	} else if !c.tolerance.PixelsOnly {
		faults = []string{err.Error()}
	}

	entry := result.Entry("")
	switch {
	case result.Match && faults == nil:
		return entry, nil
	case result.Match:
		entry = report.Entry{Status: report.Failed, Summary: faults[0], Notes: append(faults[1:], entry.Summary), Want: want, Got: picture.Image}
	case c.Update || result.WantSize != result.GotSize:
		entry.Notes = faults
	default:
		if entry, err = c.explain(ctx, want, picture, result, was, now); err != nil {
			return entry, err
		}
		entry.Notes = append(entry.Notes, faults...)
	}
	c.DifferingPixels = result.DifferingPixels
	if was != nil {
		entry.Notes = append(entry.Notes, was.circumstances(now)...)
	}
	return entry, nil
}

func (c check) compare(want image.Image, picture *thumbnail.Picture) (*golden.Result, error) {
	return golden.Compare(want, picture.Image, golden.Within(c.tolerance.Tolerance))
}

// explain says what covers the changed pixels. A change to a model's outline moves the automatic camera, and with
// it every pixel; the picture is then drawn from the golden's camera, if that shows the change better.
func (c check) explain(ctx context.Context, want image.Image, picture *thumbnail.Picture, result *golden.Result, was, now *record) (report.Entry, error) {
	summary := result.String()
	var notes []string
	if was != nil && was.Options == now.Options && was.Camera != now.Camera && c.options.Camera == "" {
		spare := &thumbnail.Renderer{Settings: c.renderer.Settings} // A picture lasts only until its renderer next draws.
		if again, err := spare.DrawFrom(ctx, c.scene, c.options, was.Camera, was.bounds()); err == nil {
			if closer, err := c.compare(want, again); err == nil && 0 < closer.DifferingPixels && closer.DifferingPixels < result.DifferingPixels {
				picture, result = again, closer
				notes = []string{fmt.Sprintf("the framing changed, so the picture shown is from the golden's camera, where %v", closer)}
			}
		}
	}
	coverage, err := c.renderer.Cover(ctx, picture)
	if err != nil {
		return report.Entry{}, err
	}
	return report.Entry{
		Status: report.Failed, Summary: summary, Notes: append(notes, blame(result, coverage, c.names)),
		Want: want, Got: picture.Image, Difference: result.Difference(), Changed: result.Bounds,
	}, nil
}

// accept makes a picture the golden.
func (c check) accept(img image.Image, now *record, entry *report.Entry) error {
	text, err := now.text()
	if err != nil {
		return err
	}
	path := c.golden(c.Case.Name)
	if entry.Status == report.Missing {
		entry.Got = nil // The golden itself is there to look at.
	} else {
		entry.Notes = slices.Insert(entry.Notes, 0, entry.Summary)
	}
	entry.Status, entry.Summary = report.Updated, "wrote "+path
	return golden.WriteFile(path, img, text)
}
