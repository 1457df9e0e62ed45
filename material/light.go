package material

import "github.com/trigon/trigon/geom"

// A Light is a punctual light, as in KHR_lights_punctual.
type Light struct {
	Kind      LightKind
	Color     [3]float32 // linear, with the intensity multiplied in
	Position  geom.Vec3  // of a point or spot light
	Direction geom.Vec3  // in which a directional or spot light shines
	Range     float64    // at which a point or spot light has faded out; 0 is unlimited

	InnerCone, OuterCone float64 // radians from a spot light's axis

	// Soft says that the light stands for a soft box that the Environment shows too. Its highlight
	// is broad, and fades out as roughness falls from Satin to Gloss, where the box's image takes over.
	Soft bool
}

// The roughnesses between which a soft light's highlight gives way to its image.
const (
	Gloss = .12
	Satin = .36
)

// LightKind says how a light's rays spread.
type LightKind uint8

// The kinds of light.
const (
	Directional LightKind = iota
	Point
	Spot
)

// A lamp is a light as the kernels take it.
type lamp struct {
	color, position, toward [3]float32 // toward points against the direction
	perSquaredRange         float32
	coneScale, coneOffset   float32 // from the cosine to the axis, to the share of light
	kind                    LightKind
	soft                    bool
}

func newLamp(light Light) lamp {
	l := lamp{color: light.Color, position: light.Position.Narrow(), toward: light.Direction.Unit().Scale(-1).Narrow(), coneOffset: 1, kind: light.Kind, soft: light.Soft}
	if light.Range > 0 {
		l.perSquaredRange = float32(1 / (light.Range * light.Range))
	}
	if light.Kind == Spot {
		outer := geom.Cos(light.OuterCone)
		scale := 1 / max(geom.Cos(light.InnerCone)-outer, .001)
		l.coneScale, l.coneOffset = float32(scale), float32(-outer*scale)
	}
	return l
}
