package batch

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"os"
	"time"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/thumbnail"
)

// stampKey names the text in a picture that says what it was drawn with.
const stampKey = "trigon:stamp"

// stamp sums up all that a picture depends on, but for its sources' contents.
// Sizes catch most files that were replaced by older ones.
func (j job) stamp(v variant, sources []model.File) string {
	hash := fnv.New64a()
	fmt.Fprintln(hash, thumbnail.Version(), v.options, j.Settings.Strict, j.Settings.Environment)
	for _, source := range sources {
		if source.Info != nil {
			fmt.Fprint(hash, source.Info.Size())
		}
		fmt.Fprintln(hash)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// fresh reports whether every picture of the model may be kept.
func (j job) fresh(sources []model.File) bool {
	var changed time.Time
	for _, source := range sources {
		if info := source.Info; info != nil && info.ModTime().After(changed) {
			changed = info.ModTime()
		}
	}
	if info, err := os.Stat(j.Settings.Environment); err == nil && info.ModTime().After(changed) {
		changed = info.ModTime()
	}
	for _, v := range j.variants {
		path := j.path(j.Input, v)
		if info, err := os.Stat(path); err != nil || info.ModTime().Before(changed) {
			return false
		}
		if picture, err := os.ReadFile(path); err != nil || !bytes.Contains(picture, []byte(j.stamp(v, sources))) {
			return false
		}
	}
	return true
}
