package geom

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func near(a, b Vec3) bool { return a.Sub(b).Length() < 1e-9 }

func TestElementaryFunctionsAreAccurateAndPinned(t *testing.T) {
	random, hash := rand.New(rand.NewPCG(1, 2)), sha256.New()
	for range 2000 {
		x, y := float64(random.IntN(40000)-20000)/1001, float64(random.IntN(20000)+1)/997
		for i, pair := range [][2]float64{
			{Sin(x), math.Sin(x)}, {Cos(x), math.Cos(x)}, {Tan(x / 13), math.Tan(x / 13)}, {Exp(x), math.Exp(x)}, {Log(y), math.Log(y)},
			{Pow(y, x/7), math.Pow(y, x/7)}, {Atan2(x, y-10), math.Atan2(x, y-10)}, {Acos(x / 21), math.Acos(x / 21)},
		} {
			if !(math.Abs(pair[0]-pair[1]) <= 1e-12*max(1, math.Abs(pair[1]))) {
				t.Fatalf("function %d of %g and %g is %g, want %g", i, x, y, pair[0], pair[1])
			}
			hash.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(pair[0])))
		}
	}
	if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != "633955458e171db2" {
		t.Errorf("the results' hash is %s: pixels would differ on this target", got)
	}
}

func TestMatrices(t *testing.T) {
	turn := Rotate(Vec3{0, 0, 2}, math.Pi/2)
	if got := Translate(Vec3{1, 0, 0}).Mul(turn).Point(Vec3{1, 0, 0}); !near(got, Vec3{1, 1, 0}) {
		t.Error("a quarter turn and then a move gave", got)
	}
	m := Perspective(1, 1.5, .5, 30).Mul(LookAt(Vec3{1, 2, 3}, Vec3{}, Vec3{0, 1, 0})).Mul(Scale(Vec3{-1, 2, 3}))
	if p := (Vec3{.3, -.2, .1}); !near(m.Inverse().Point(m.Point(p)), p) {
		t.Error("the inverse does not undo the matrix")
	}
	skew := Scale(Vec3{-1, 2, 3}).Mul(Rotate(Vec3{1, 1, 1}, 1))
	normal, along := Vec3{1, 1, 0}, Vec3{1, -1, 5}
	if got := skew.Normals().Direction(normal); math.Abs(got.Dot(skew.Direction(along))) > 1e-9 || got.Dot(skew.Direction(normal)) <= 0 {
		t.Error("a normal does not stay upright, on its own side:", got)
	}
}

func TestProjectionsFollowOpenGL(t *testing.T) {
	for _, c := range []struct {
		m        Mat4
		from, to Vec3
	}{
		{Perspective(math.Pi/2, 2, 1, 9), Vec3{2, 1, -1}, Vec3{1, 1, -1}},
		{Perspective(math.Pi/2, 2, 1, 9), Vec3{0, -9, -9}, Vec3{0, -1, 1}},
		{Perspective(math.Pi/2, 1, 1, math.Inf(1)), Vec3{0, 0, -1e12}, Vec3{0, 0, 1}},
		{Orthographic(0, 4, 0, 2, 1, 3), Vec3{4, 0, -3}, Vec3{1, -1, 1}},
		{LookAt(Vec3{5, 0, 0}, Vec3{}, Vec3{0, 1, 0}), Vec3{0, 1, -2}, Vec3{2, 1, -5}},
	} {
		if got := c.m.Point(c.from); !near(got, c.to) {
			t.Errorf("%v went to %v, want %v", c.from, got, c.to)
		}
	}
}

func TestBoxes(t *testing.T) {
	box := EmptyBox().Include(Vec3{1, 2, 3}).Include(Vec3{math.NaN(), 9, 9}).Include(Vec3{-1, 0, 3})
	if box != (Box{Vec3{-1, 0, 3}, Vec3{1, 2, 3}}) || box.Empty() || !EmptyBox().Transform(Identity()).Empty() {
		t.Error("got", box)
	}
	if got := box.Transform(Rotate(Vec3{0, 0, 1}, math.Pi/2)); !near(got.Min, Vec3{-2, -1, 3}) || !near(got.Max, Vec3{0, 1, 3}) {
		t.Error("turned, it is", got)
	}
}

func TestSRGB(t *testing.T) {
	if got := DecodeSRGB(.5); math.Abs(got-.214041) > 1e-6 {
		t.Error("half decodes to", got)
	}
	for i, linear := range SRGBTable() {
		if got := 255 * EncodeSRGB(float64(linear)); math.Abs(got-float64(i)) > 1e-3 {
			t.Errorf("%d comes back as %g", i, got)
		}
	}
}
