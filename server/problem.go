package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/thumbnail"
)

// statusHungUp is for logs and metrics, since no client is there to see it. The number is nginx's.
const statusHungUp = 499

// A problem is an error as RFC 9457 writes it.
type problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func (p problem) Error() string { return p.Detail }

func problemf(status int, format string, args ...any) problem {
	const maxDetail = 2000 // a message may quote a file
	return problem{http.StatusText(status), status, fmt.Sprintf("%.*s", maxDetail, fmt.Sprintf(format, args...))}
}

var (
	errBusy     = problem{"Too Many Requests", http.StatusTooManyRequests, "the server has as much work as it can hold: try again shortly"}
	errInternal = problem{"Internal Server Error", http.StatusInternalServerError, "the server failed: its log has the cause"}
)

// problemOf says what a client is told of an error.
func (s *Server) problemOf(err error) problem {
	if p, ok := errors.AsType[problem](err); ok {
		return p
	}
	switch {
	case errors.Is(err, context.Canceled):
		return problemf(statusHungUp, "the client hung up")
	case errors.Is(err, context.DeadlineExceeded):
		return problemf(http.StatusServiceUnavailable, "the work was not done within the deadline of %v", s.config.Timeout)
	case errors.Is(err, thumbnail.ErrOption):
		return problemf(http.StatusBadRequest, "%v", err)
	case errors.Is(err, model.ErrLimit):
		return problemf(http.StatusRequestEntityTooLarge, "%v", err)
	case errors.Is(err, model.ErrUnsupported):
		return problemf(http.StatusUnsupportedMediaType, "%v", err)
	case errors.Is(err, model.ErrBroken):
		return problemf(http.StatusUnprocessableEntity, "%v", err)
	case errors.Is(err, fs.ErrPermission):
		return problemf(http.StatusForbidden, "the server may not read the model")
	}
	return errInternal
}
