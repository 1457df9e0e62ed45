package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/trigon/trigon/model"
)

const (
	maxFiles     = 1000
	maxNameBytes = 255
	// modelField is the form field whose file is the model, where several could be.
	modelField = "model"
)

// An upload is the files of a request.
type upload struct {
	spool
	files   memoryFS
	content hash.Hash // of the names and bytes, whatever a multipart's boundary
	chosen  []string  // those that came in modelField
}

// answerUpload answers an order for the model in the request's body.
func (s *Server) answerUpload(x *exchange, o order) (*answer, error) {
	u := &upload{from: &s.transfers, files: memoryFS{}, content: sha256.New()}
	defer u.release()
	if err := s.receive(x, o, u); err != nil {
		return nil, err
	}
	name, err := u.model()
	if err != nil {
		return nil, err
	}
	x.model = name
	ctx, cancel := context.WithTimeout(x.request.Context(), s.config.Timeout)
	defer cancel()
	return s.cached(ctx, x, o.key(fmt.Sprintf("upload %x %s", u.content.Sum(nil), name)), func() (*answer, error) {
		return s.work(ctx, job{o, u.files, name, u.size})
	})
}

// receive reads the body. Where it can, it refuses before any memory or time goes into that.
func (s *Server) receive(x *exchange, o order, u *upload) error {
	size := max(x.request.ContentLength, 0)
	if size > s.maxUpload {
		return s.tooLarge()
	}
	l := s.laneFor(s.likelyMemory(size) + o.pictureMemory)
	if l.full() || !u.announce(size) {
		return errBusy
	}
	l.arriving.Add(1)
	defer l.arriving.Add(-1)
	if err := u.read(x.request.Header, http.MaxBytesReader(nil, x.body, s.maxUpload)); err != nil {
		return s.explainUpload(x, err)
	}
	return nil
}

func (s *Server) tooLarge() error {
	return problemf(http.StatusRequestEntityTooLarge, "the upload is larger than the limit of %d bytes", s.maxUpload)
}

func (s *Server) explainUpload(x *exchange, err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return s.tooLarge()
	} else if p, ok := errors.AsType[problem](err); ok {
		return p
	} else if errors.Is(x.body.err, os.ErrDeadlineExceeded) {
		return problemf(http.StatusRequestTimeout, "the upload is too slow: %d bytes came in time", x.body.count)
	}
	return problemf(http.StatusBadRequest, "the upload cannot be read after %d bytes: %v", x.body.count, err)
}

// read takes any body but a form for the model itself, since clients label a file as they please.
func (u *upload) read(header http.Header, body io.Reader) error {
	mediaType, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if mediaType != "multipart/form-data" {
		_, err := u.add(fileName(header.Get("Content-Disposition")), body)
		if err == nil && u.size == 0 {
			return problemf(http.StatusBadRequest, "the request has no model: send it as the body, or as multipart/form-data")
		}
		return err
	}
	form := multipart.NewReader(body, params["boundary"])
	for range maxFiles + 1 {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut off gives a wrapped one
			_, err = io.Copy(io.Discard, body) // only at the body's end does net/http watch for a hang-up
			return err
		} else if err != nil {
			return err
		}
		if err := u.addPart(part); err != nil {
			return err
		}
	}
	return problemf(http.StatusRequestEntityTooLarge, "the form has more than the limit of %d files", maxFiles)
}

func (u *upload) addPart(part *multipart.Part) error {
	name := fileName(part.Header.Get("Content-Disposition"))
	if name == "" && part.FormName() != modelField {
		if n, _ := io.CopyN(io.Discard, part, 1); n == 0 { // a browser's file input that was left empty
			return nil
		}
		return problemf(http.StatusBadRequest, "the form's field %q is not a file: options go in the query", part.FormName())
	}
	name, err := u.add(name, part)
	if part.FormName() == modelField {
		u.chosen = append(u.chosen, name)
	}
	return err
}

// fileName keeps the folders in a Content-Disposition's name, which Part.FileName drops. The result is a valid fs path, or empty.
func fileName(disposition string) string {
	_, params, _ := mime.ParseMediaType(disposition)
	return path.Clean("/" + strings.ReplaceAll(strings.ToValidUTF8(params["filename"], "\uFFFD"), `\`, "/"))[1:]
}

// add returns the name that the file was given.
func (u *upload) add(name string, content io.Reader) (string, error) {
	if name = cmp.Or(name, "model"); len(name) > maxNameBytes {
		return name, problemf(http.StatusBadRequest, "a file's name is longer than the limit of %d bytes", maxNameBytes)
	}
	if !u.grow(int64(1+strings.Count(name, "/")) * entryBytes) {
		return name, errBusy
	}
	sum := sha256.New()
	data, err := u.append(io.TeeReader(content, sum))
	if err != nil {
		return name, err
	}
	if !u.files.add(name, data) {
		return name, problemf(http.StatusBadRequest, "the upload has the name %q twice: give files their folders, as in filename=\"textures/wood.png\"", name)
	}
	fmt.Fprintf(u.content, "%q %x\n", name, sum.Sum(nil))
	return name, nil
}

// model picks the file to draw, as the loader does in a zip: by format, then nearest the top, then the largest.
func (u *upload) model() (string, error) {
	names := u.chosen
	if names == nil {
		names = slices.DeleteFunc(slices.Collect(maps.Keys(u.files)), func(name string) bool { return u.files[name].IsDir() })
	}
	if len(names) == 0 {
		return "", problemf(http.StatusBadRequest, "the form has no file")
	}
	preferred := append(model.Extensions(), ".zip")
	rank := func(name string) uint { // of an unknown extension, the greatest
		if strings.HasPrefix(path.Base(name), "._") { // what macOS adds beside each file
			name = ""
		}
		return uint(slices.Index(preferred, path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))))
	}
	return slices.MinFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Count(a, "/")-strings.Count(b, "/"),
			cmp.Compare(u.files[b].Size(), u.files[a].Size()), strings.Compare(a, b))
	}), nil
}
