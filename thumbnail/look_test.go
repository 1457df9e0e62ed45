package thumbnail

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/scene"
)

func TestEnvironmentFollowsItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sky.hdr")
	r := Renderer{Settings: Settings{Environment: path}}
	ball := &scene.Scene{Roots: []*scene.Node{{Parts: []scene.Part{{Mesh: props.Sphere(8)}}}}}
	options := Options{Size: Size{16, 16}, Color: "white"}
	refused := func(cause string) {
		t.Helper()
		if _, err := r.Draw(t.Context(), ball, options); err == nil || !strings.Contains(err.Error(), "sky.hdr") || !strings.Contains(err.Error(), cause) {
			t.Errorf("the error is %v, want the file and %q", err, cause)
		}
	}
	write := func(data []byte) {
		t.Helper()
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	refused("environment")
	for channel := range 2 {
		var light geom.Vec3
		light[channel] = .5
		write(props.Panorama(2+channel, func(geom.Vec3) geom.Vec3 { return light }))
		picture, err := r.Draw(t.Context(), ball, options)
		if err != nil {
			t.Fatal(err)
		}
		c := picture.Image.(*image.NRGBA).NRGBAAt(8, 8)
		if got := [2]uint8{c.R, c.G}; got[channel] < 186 || got[channel] > 189 || got[1-channel] > 2 {
			t.Errorf("white in the light %v is %v", light, c)
		}
	}
	write([]byte("<html>"))
	refused("not a Radiance picture")
}
