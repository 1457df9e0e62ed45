package gltf

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/scene"
)

type camera struct {
	named
	Type        string `json:"type"`
	Perspective *struct {
		YFov  float64 `json:"yfov"`
		ZNear float64 `json:"znear"`
		ZFar  float64 `json:"zfar"`
	} `json:"perspective"`
	Orthographic *struct {
		YMag  float64 `json:"ymag"`
		ZNear float64 `json:"znear"`
		ZFar  float64 `json:"zfar"`
	} `json:"orthographic"`
}

// camera returns nil, with a warning, for one that can show nothing: most pictures do not need it.
func (l *loader) camera(r ref) (*scene.Camera, error) {
	c, err := lookUp("camera", l.doc.Cameras, r)
	if err != nil {
		return nil, err
	}
	built := &scene.Camera{Name: c.Name, Index: r.index()}
	if o := c.Orthographic; o != nil && c.Type != "perspective" {
		built.HalfHeight, built.Near, built.Far = math.Abs(o.YMag), o.ZNear, o.ZFar
	} else if p := c.Perspective; p != nil && p.YFov > 0 && p.YFov < math.Pi && p.ZNear > 0 {
		built.FieldOfView, built.Near, built.Far = p.YFov, p.ZNear, p.ZFar
		if p.ZFar == 0 {
			built.Far = math.Inf(1)
		}
	}
	if built.Far <= built.Near || built.FieldOfView+built.HalfHeight == 0 {
		l.Warn("%s: camera %v is left out: its projection is invalid", l.Name, r)
		return nil, nil
	}
	return built, nil
}

type light struct {
	Type      string               `json:"type"`
	Color     optional[[3]float32] `json:"color"`
	Intensity optional[float32]    `json:"intensity"`
	Range     float64              `json:"range"`
	Spot      struct {
		Inner float64           `json:"innerConeAngle"`
		Outer optional[float64] `json:"outerConeAngle"`
	} `json:"spot"`
}

func (l *loader) light(r ref) (*material.Light, error) {
	from, err := lookUp("light", l.doc.Extensions.Lights.Lights, r)
	if err != nil {
		return nil, err
	}
	built := &material.Light{Color: scaled(from.Color.or(white()), from.Intensity.or(1)), Direction: geom.Vec3{0, 0, -1}, Range: max(from.Range, 0)}
	switch from.Type {
	case "directional":
		built.Kind = material.Directional
	case "point":
		built.Kind = material.Point
	case "spot":
		built.Kind, built.InnerCone, built.OuterCone = material.Spot, from.Spot.Inner, from.Spot.Outer.or(math.Pi/4)
	default:
		return nil, l.Tolerate(l.Unsupported("light %v is of the unknown type %q", r, from.Type))
	}
	return built, nil
}

func white() [3]float32 { return [3]float32{1, 1, 1} }

func scaled(color [3]float32, by float32) [3]float32 {
	return [3]float32{color[0] * by, color[1] * by, color[2] * by}
}
