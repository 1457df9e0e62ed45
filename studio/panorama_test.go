package studio

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/props"
)

var toSun = geom.Vec3{-.5, .7, .4}.Unit()

// sunCosine gives the sun an area of 2π/100 steradians.
const sunCosine = .99

var sunny = sync.OnceValue(func() *Panorama {
	return panoramaOf(64, func(d geom.Vec3) geom.Vec3 {
		switch {
		case d.Dot(toSun) > sunCosine:
			return geom.Vec3{40, 36, 30}
		case d[1] > 0:
			return geom.Vec3{.3, .45, .7}
		}
		return geom.Vec3{.2, .15, .1}
	})
})

func panoramaOf(height int, light func(geom.Vec3) geom.Vec3) *Panorama {
	p, err := ReadPanorama(bytes.NewReader(props.Panorama(height, light)))
	if err != nil {
		panic(err)
	}
	return p
}

// lookUp returns what a panorama mirrors from a direction, and what it scatters.
func lookUp(p *Panorama, d geom.Vec3, roughness float32) (specular, diffuse geom.Vec3) {
	var in, mirrored, scattered [3]geom.Lanes
	for k := range in {
		in[k][0] = float32(d[k])
	}
	p.Specular(&mirrored, &in, &geom.Lanes{roughness}, 1)
	p.Diffuse(&scattered, &in, 1)
	for k := range in {
		specular[k], diffuse[k] = float64(mirrored[k][0]), float64(scattered[k][0])
	}
	return specular, diffuse
}

// Light that is linear in the direction stays so when blurred, and the cosine lobe keeps 2/3 of its slope.
func TestPanoramaBlursLinearLight(t *testing.T) {
	ones := geom.Vec3{1, 1, 1}
	for _, height := range []int{50, 300} {
		p := panoramaOf(height, func(d geom.Vec3) geom.Vec3 { return ones.Add(d.Scale(.9)) })
		if p.sun != nil {
			t.Errorf("found a sun: %v", p.sun)
		}
		for _, d := range []geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {-.001, 0, 1}, toSun, toSun.Scale(-1)} {
			sharp, diffuse := lookUp(p, d, 0)
			half, _ := lookUp(p, d, .5)
			rough, _ := lookUp(p, d, 1)
			if sharp.Sub(ones.Add(d.Scale(.9))).Length() > .06 || diffuse.Sub(ones.Add(d.Scale(.6))).Length() > .04 || rough != diffuse {
				t.Errorf("%d rows toward %v: a mirror shows %v, a rough metal %v and a matt surface %v", height, d, sharp, rough, diffuse)
			}
			if half.Dot(d) <= rough.Dot(d) || half.Dot(d) >= sharp.Dot(d) {
				t.Errorf("%d rows toward %v: half the roughness shows %v", height, d, half)
			}
		}
	}
}

func TestPanoramasMiddleIsAheadWithXToItsRight(t *testing.T) {
	// Four columns of 1, 2, 4 and 8.
	p, err := ReadPanorama(strings.NewReader("#?RGBE\n\n-Y 1 +X 4\n\x80\x80\x80\x81\x80\x80\x80\x82\x80\x80\x80\x83\x80\x80\x80\x84"))
	if err != nil {
		t.Fatal(err)
	}
	for want, d := range map[float64]geom.Vec3{1: {-1, 0, 1}, 2: {-1, 0, -1}, 4: {1, 0, -1}, 8: {1, 0, 1}} {
		if got, _ := lookUp(p, d.Unit(), 0); math.Abs(got[0]/want-1) > .01 {
			t.Errorf("toward %v the light is %v, want %v", d, got, want)
		}
	}
}

func TestSunBecomesALightAndNoLightIsLost(t *testing.T) {
	p := sunny()
	if len(p.sun) != 1 || p.sun[0].Direction.Dot(toSun) > -.999 {
		t.Fatalf("the lights are %v", p.sun)
	}
	sky := (1 + toSun[1]) / 2
	want := .3*sky + .2*(1-sky) + (40-.3)*2*(1-sunCosine)
	if _, diffuse := lookUp(p, toSun, 1); math.Abs(diffuse[0]+float64(p.sun[0].Color[0])/math.Pi-want) > .04*want {
		t.Errorf("facing the sun gives %v and %v/π, want %v", diffuse, p.sun[0].Color, want)
	}
	if image, _ := lookUp(p, toSun, 0); image[0] < 39 {
		t.Errorf("a mirror shows the sun as %v", image)
	}
}

const (
	header = "#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"
	// Three ways to store a row of six pixels of one colour and two of another.
	flatRow    = "abc\x80abc\x80abc\x80abc\x80abc\x80abc\x80def\x80ghi\x80"
	repeatsRow = "abc\x80\x01\x01\x01\x05def\x80ghi\x80"
	runsRow    = "\x02\x02\x00\x08\x86a\x02dg\x86b\x02eh\x86c\x02fi\x88\x80"
)

// readSphere reads a file into a grid of 8x4.
func readSphere(file string) (*sphere, error) {
	in, err := newRadianceReader(strings.NewReader(file))
	if err != nil {
		return nil, err
	}
	s := newSphere(4)
	return s, s.read(in)
}

func TestRadianceEncodingsAgree(t *testing.T) {
	dark := strings.Repeat("\x00", 32)
	for name, file := range map[string]string{
		"flat":      header + "-Y 2 +X 8\n" + flatRow + dark,
		"repeats":   header + "-Y 2 +X 8\n" + repeatsRow + dark,
		"runs":      header + "-Y 2 +X 8\n" + runsRow + dark,
		"upward":    header + "+Y 2 +X 8\n" + dark + runsRow,
		"leftward":  header + "-Y 2 -X 8\nghi\x80def\x80abc\x80\x01\x01\x01\x05" + dark,
		"from DOS ": strings.ReplaceAll(header+"-Y 2 +X 8\n", "\n", "\r\n") + runsRow + dark,
	} {
		s, err := readSphere(file)
		if err != nil {
			t.Fatal(name, err)
		}
		const b, e, h = 98.5 / 256, 101.5 / 256, 104.5 / 256
		if want := []float32{b, b, b, b, b, b, e, h}; !slices.Equal(s.light[1][8:16], want) || slices.Max(s.light[1][16:]) != 0 {
			t.Errorf("%s: green is %v", name, s.light[1])
		}
		for size := range len(file) {
			if _, err := readSphere(file[:size]); err == nil {
				t.Errorf("%s: no error for the first %d bytes", name, size)
			}
		}
	}
}

func TestRadianceErrorsNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"":                                          "not a Radiance picture",
		"v/1\x01":                                   "not a Radiance picture",
		"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n":      "xyze",
		"#?" + strings.Repeat("x", 1<<17):           "too long",
		"#?" + strings.Repeat("x\n", 2000):          "more than 1000 lines",
		header + "+X 8 -Y 1\n":                      "rows and columns",
		header + "-Y 99999 +X 8\n":                  "8x99999",
		header + "-Y 1 +X -8\n":                     "-8x1",
		header + "-Y 2 +X 8\n" + runsRow:            "cut short",
		header + "-Y 1 +X 9\n" + runsRow:            "8 pixels, not 9",
		header + "-Y 1 +X 8\n\x02\x02\x00\x08\x89a": "does not fit",
		header + "-Y 1 +X 8\n\x01\x01\x01\x02":      "does not fit",
	} {
		if _, err := ReadPanorama(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: the error is %v, want %q", file, err, want)
		}
	}
}

func FuzzRadiance(f *testing.F) {
	for _, row := range []string{flatRow, repeatsRow, runsRow} {
		f.Add(header + "-Y 2 +X 8\n" + row + row)
	}
	f.Fuzz(func(t *testing.T, file string) {
		s, err := readSphere(file)
		if err != nil {
			return
		}
		for _, sun := range s.takeSun() {
			if !sun.Direction.Finite() || !geom.Widen(sun.Color).Finite() {
				t.Fatalf("the sun is %v", sun)
			}
		}
		for _, light := range s.blurred(.2) {
			if !(slices.Min(light) >= 0 && slices.Max(light) < math.MaxFloat32) {
				t.Fatalf("the light is %v", light)
			}
		}
	})
}
