package surface

import "github.com/trigon/trigon/material"

// Plain returns a two-sided plastic of a linear colour, for files that say no more than that.
func Plain(color [4]float32) *material.PBR {
	m := material.NewPBR(color)
	m.Roughness, m.DoubleSided = .6, true
	return m
}
