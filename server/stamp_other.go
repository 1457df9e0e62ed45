//go:build !unix

package server

import "io/fs"

// stampOf finds none where there is no time of change, so files are hashed for every request.
func stampOf(fs.File) (_ stamp, ok bool) { return stamp{}, false }
