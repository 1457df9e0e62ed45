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
}

// LightKind says how a light's rays spread.
type LightKind uint8

// The kinds of light.
const (
	Directional LightKind = iota
	Point
	Spot
)
