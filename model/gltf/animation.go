package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/trigon/trigon/geom"
)

type animation struct {
	named
	Channels []channel `json:"channels"`
	Samplers []curve   `json:"samplers"`
}

type channel struct {
	Sampler ref `json:"sampler"`
	Target  struct {
		Node ref    `json:"node"`
		Path string `json:"path"`
	} `json:"target"`
}

type curve struct {
	Input         ref    `json:"input"`
	Output        ref    `json:"output"`
	Interpolation string `json:"interpolation"`
}

// animate moves the nodes to where the chosen animation has them at the chosen time.
// A time alone is no error for a still model, so that one setting serves a folder of them.
func (l *loader) animate(names []string) error {
	chosen, err := choose("animation", l.Options.Animation, names)
	if err != nil || len(names) == 0 || (chosen == none && l.Options.Time == nil) {
		return err
	}
	chosen = cmp.Or(chosen, refTo(0))
	a, time := &l.doc.Animations[chosen.index()], *cmp.Or(l.Options.Time, new(float64))
	for i, c := range a.Channels {
		if c.Target.Node == none { // It belongs to an extension.
			continue
		}
		if err := l.apply(a, c, time); err != nil {
			return l.within(fmt.Sprintf("animation %v, channel %d", chosen, i), err)
		}
	}
	return nil
}

func (l *loader) apply(a *animation, c channel, time float64) error {
	n, err := lookUp("node", l.doc.Nodes, c.Target.Node)
	if err != nil {
		return err
	}
	width := map[string]int{"translation": 3, "rotation": 4, "scale": 3, "weights": 1}[c.Target.Path]
	if width == 0 {
		return nil
	}
	sampler, err := lookUp("sampler", a.Samplers, c.Sampler)
	if err != nil {
		return err
	}
	value, err := l.sample(sampler, width, time)
	if err != nil {
		return err
	}
	switch c.Target.Path {
	case "translation":
		n.Translation = geom.Vec3(value)
	case "rotation":
		n.Rotation = [4]float64(value)
	case "scale":
		n.Scale = (*geom.Vec3)(value)
	case "weights":
		n.Weights = make([]float32, len(value))
		for i, weight := range value {
			n.Weights[i] = float32(weight)
		}
	}
	return nil
}

// sample returns a curve's value at a time, which is held before its start and after its end.
// A width of 4 is a rotation, and one of 1 stands for any number of weights.
func (l *loader) sample(c *curve, width int, time float64) ([]float64, error) {
	times, err := l.floatsAt("input", c.Input, exactly(1))
	if err != nil {
		return nil, err
	}
	if len(times) == 0 {
		return nil, errors.New("it has no keyframes")
	}
	values, err := l.floatsAt("output", c.Output, exactly(width))
	if err != nil {
		return nil, err
	}
	// A cubic keyframe is an incoming tangent, a value and an outgoing tangent.
	perKey, rotation := 1, width == 4
	if c.Interpolation == "CUBICSPLINE" {
		perKey = 3
	}
	if width == 1 {
		width = len(values) / (perKey * len(times))
	} else if len(values) < width*perKey*len(times) {
		return nil, fmt.Errorf("it has %d values for %d keyframes", len(values)/width, len(times))
	}
	if err := l.charge(4 * int64(width)); err != nil {
		return nil, err
	}
	at := func(key, offset int) []float64 {
		value := make([]float64, width)
		widen(value, values[(key*perKey+perKey/2+offset)*width:])
		return value
	}

	// Comparing as float32 lets a time of 0.1 reach a keyframe at 0.1.
	next := sort.Search(len(times), func(i int) bool { return times[i] > float32(time) })
	if next == 0 || next == len(times) || c.Interpolation == "STEP" {
		return at(max(next-1, 0), 0), nil
	}
	duration := float64(times[next]) - float64(times[next-1])
	t := (time - float64(times[next-1])) / duration
	from, to := at(next-1, 0), at(next, 0)
	switch {
	case perKey == 3:
		u := 1 - t
		arrived := float64(t * t * (1 + u + u))
		tangents := mix(at(next-1, 1), t*u*u*duration, at(next, -1), -t*t*u*duration)
		return mix(mix(from, 1-arrived, to, arrived), 1, tangents, 1), nil
	case rotation:
		return slerp(from, to, t), nil
	}
	return mix(from, 1-t, to, t), nil
}

// mix overwrites a with the weighted sum of a and b.
func mix(a []float64, weightA float64, b []float64, weightB float64) []float64 {
	for i := range a {
		a[i] = float64(a[i]*weightA) + float64(b[i]*weightB)
	}
	return a
}

// slerp turns from a to b the short way, at even speed. The result is not of unit length.
func slerp(a, b []float64, t float64) []float64 {
	cosine := geom.Vec3(a).Dot(geom.Vec3(b)) + float64(a[3]*b[3])
	sign := math.Copysign(1, cosine)
	if math.Abs(cosine) > 1-1e-6 {
		return mix(a, 1-t, b, sign*t)
	}
	angle := geom.Acos(math.Abs(cosine))
	return mix(a, geom.Sin(float64((1-t)*angle)), b, sign*geom.Sin(float64(t*angle)))
}
