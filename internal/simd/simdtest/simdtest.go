// Package simdtest runs tests on every back end that this processor has.
package simdtest

import (
	"testing"

	"github.com/trigon/trigon/internal/simd"
)

// Each runs test once for each path, starting with the portable one. Such tests cannot run in parallel.
func Each(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer func(path simd.Path) { simd.Active = path }(simd.Active)
	for _, simd.Active = range simd.Available() {
		t.Run(simd.Active.String(), test)
	}
}
