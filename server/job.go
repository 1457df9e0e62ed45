package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/thumbnail"
)

// A job is small if it is within both of these. One that turns out not to be starts again among the large.
const (
	smallJobBytes = 64 << 20
	smallJobTime  = 2 * time.Second
)

// A job turns one model into an answer.
type job struct {
	order
	files fs.FS
	name  string // of the model, in files
	size  int64  // of the files, as far as it is known before loading
}

// laneFor returns the lane of a job that needs so much memory.
func (s *Server) laneFor(memory int64) *lane {
	if memory <= min(smallJobBytes, s.shares.smallJobs) {
		return s.small
	}
	return s.large
}

// work does a job within the budget, with more memory each time that it proves to need it.
func (s *Server) work(ctx context.Context, j job) (*answer, error) {
	need := s.likelyMemory(j.size)
	l := s.laneFor(need + j.pictureMemory)
	for {
		grant, err := l.enter(ctx, need+j.pictureMemory)
		if err != nil {
			return nil, err
		}
		memory := min(grant-j.pictureMemory, s.shares.largestModel)
		a, err := s.attempt(ctx, j, l, grant, memory)
		switch {
		case errors.Is(err, model.ErrLimit) && memory < s.shares.largestModel:
			need = min(4*memory, s.shares.largestModel)
			if l == s.small {
				l = s.laneFor(need + j.pictureMemory)
			}
		case errors.Is(err, context.DeadlineExceeded) && l == s.small && ctx.Err() == nil:
			l = s.large
		default:
			return a, err
		}
		s.metrics.restarts.Add(1)
	}
}

// attempt uses a lane's grant, of which the model may take memory, and gives it back.
func (s *Server) attempt(ctx context.Context, j job, l *lane, grant, memory int64) (*answer, error) {
	defer l.leave(grant)
	defer s.metrics.recordJob(l, time.Now())
	if l == s.small {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.smallJobTime)
		defer cancel()
	}
	// A job on its own takes every core; the picture is the same either way.
	settings := s.config.Settings
	settings.Threads = max(settings.Threads/int(s.small.running.Load()+s.large.running.Load()), 1)

	loader := settings.Loader()
	loader.Limits = s.limits(memory)
	loaded, err := loader.LoadFS(ctx, j.files, j.name, j.options.Pose())
	switch {
	case err != nil:
		return nil, err
	case memory < s.shares.largestModel && slices.ContainsFunc(loaded.Scene.Warnings, tellsOfLimit):
		return nil, model.ErrLimit
	case j.info:
		text, err := json.MarshalIndent(thumbnail.Describe(loaded.Scene), "", "  ")
		return newAnswer("application/json", append(text, '\n')), err
	case j.pictureMemory > smallJobBytes: // its buffers would be too large to keep
		return j.draw(ctx, &thumbnail.Renderer{Settings: settings}, loaded)
	}
	renderer := s.renderers.Get().(*thumbnail.Renderer)
	renderer.Settings = settings
	a, err := j.draw(ctx, renderer, loaded)
	if err == nil {
		s.renderers.Put(renderer)
	}
	return a, err
}

// tellsOfLimit reports whether a loader's warning is of something left out to keep to a limit.
func tellsOfLimit(warning string) bool { return strings.Contains(warning, "over the limit") }

func (j job) draw(ctx context.Context, renderer *thumbnail.Renderer, loaded *model.Model) (*answer, error) {
	picture, err := renderer.Draw(ctx, loaded.Scene, j.options)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	if err := picture.Encode(&file); err != nil {
		return nil, err
	}
	a := newAnswer(j.options.Format.MediaType(), bytes.Clone(file.Bytes())) // the cache should not keep the buffer's slack
	return a, a.describe(j.name, path.Base(j.name)+j.options.Format.Extension(), picture)
}
