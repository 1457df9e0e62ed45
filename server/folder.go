package server

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
)

// maxRedraws is how often a picture is begun again because its files changed under it.
const maxRedraws = 3

// answerFile answers an order for a model in the folder.
func (s *Server) answerFile(x *exchange, o order) (*answer, error) {
	name := x.request.PathValue("path")
	if s.config.Models == "" {
		return nil, problemf(http.StatusNotFound, "the server has no folder of models: start it with --models DIR, or POST the model")
	}
	// Opened for each request, so that the folder may be a link that a deployment moves.
	root, err := os.OpenRoot(s.config.Models)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	missing := problemf(http.StatusNotFound, "there is no model %q", name) // also for what lies outside
	info, err := fs.Stat(root.FS(), name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, missing
	}
	j := job{o, root.FS(), name, info.Size()}
	if s.config.Settings.Root == "" { // as for the command, side files are those in the model's own folder
		if j.files, err = fs.Sub(j.files, path.Dir(name)); err != nil {
			return nil, err
		}
		j.name = path.Base(name)
	}

	ctx, cancel := context.WithTimeout(x.request.Context(), s.config.Timeout)
	defer cancel()
	key, files := o.key("file "+name), inspector{ctx, j.files, s.digests, s.maxUpload, s.settleTime}
	for range maxRedraws {
		a, err := s.cached(ctx, x, key, func() (*answer, error) { return s.workWitnessed(ctx, j, files) })
		if errors.Is(err, fs.ErrNotExist) { // it went while the job waited
			return nil, missing
		}
		if err != nil || files.confirms(a.evidence) {
			return a, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.cache.forget(key, a)
	}
	return nil, problemf(http.StatusServiceUnavailable, "%q or a side file keeps changing", name)
}

func (s *Server) workWitnessed(ctx context.Context, j job, files inspector) (*answer, error) {
	w := &witness{inspector: files, evidence: evidence{}}
	j.files = w
	a, err := s.work(ctx, j)
	if err == nil {
		a.evidence = w.evidence
	}
	return a, err
}
