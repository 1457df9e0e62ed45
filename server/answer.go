package server

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"strings"

	"github.com/trigon/trigon/thumbnail"
)

// These keep an answer's headers within what proxies take.
const (
	maxWarnings    = 5
	maxHeaderValue = 400
)

// An answer is the content of a successful response. It is not changed once it is shared.
type answer struct {
	header   http.Header
	body     []byte
	evidence evidence // what it rests on in the folder of models
}

// newAnswer takes the entity tag from the body, so that it changes exactly when the body does, on every replica.
func newAnswer(mediaType string, body []byte) *answer {
	sum := sha256.Sum256(body)
	return &answer{body: body, header: http.Header{"Content-Type": {mediaType}, "Etag": {fmt.Sprintf(`"%x"`, sum[:16])}}}
}

// describe adds the headers of a picture.
func (a *answer) describe(modelName, fileName string, picture *thumbnail.Picture) error {
	camera, err := json.Marshal(picture.Camera)
	if err != nil {
		return err
	}
	a.header.Set("Content-Disposition", mime.FormatMediaType("inline", map[string]string{"filename": fileName}))
	a.header.Set("Render-Model", headerText(modelName))
	a.header.Set("Render-Camera", string(camera))
	for i, warning := range picture.Warnings {
		if i == maxWarnings {
			a.header.Add("Render-Warning", fmt.Sprintf("and %d more", len(picture.Warnings)-i))
			break
		}
		a.header.Add("Render-Warning", headerText(warning))
	}
	return nil
}

// headerText percent-encodes all that is not printable ASCII, and the commas that would split a list.
func headerText(text string) string {
	var encoded []byte
	for _, r := range text {
		if len(encoded) >= maxHeaderValue {
			return string(encoded) + "..."
		}
		for _, b := range []byte(string(r)) {
			if b < ' ' || b > '~' || b == '%' || b == ',' {
				encoded = fmt.Appendf(encoded, "%%%02X", b)
			} else {
				encoded = append(encoded, b)
			}
		}
	}
	return string(encoded)
}

// size is about what the answer holds on to, in bytes.
func (a *answer) size() int64 {
	const bookkeeping = 1024
	size := bookkeeping + cap(a.body)
	for _, values := range a.header {
		size += len(strings.Join(values, ""))
	}
	for q := range a.evidence {
		size += bookkeeping/8 + len(q.name)
	}
	return int64(size)
}

// knownTo reports whether the client says that it has the answer already.
func (a *answer) knownTo(r *http.Request) bool {
	for _, list := range r.Header.Values("If-None-Match") {
		for tag := range strings.SplitSeq(list, ",") {
			if tag = strings.TrimPrefix(strings.TrimSpace(tag), "W/"); tag == "*" || tag == a.header.Get("Etag") {
				return true
			}
		}
	}
	return false
}
