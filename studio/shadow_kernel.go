//go:build kernel

package studio

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// unblocked lets all light through.
//
//trigon:kernel
func unblocked(out *geom.Lanes, n int) {
	for i := range lane.Range(n) {
		out[i] = 1
	}
}

// lookUpShadow finds the share of the map's texels around each fragment that do not hide it.
//
//trigon:kernel
func lookUpShadow(out *geom.Lanes, m *shadowLookup, positions, normals *[3]geom.Lanes, n int) {
	half := float32(2 * m.quads)
	perHalf, perSide := 1/half, 1/float32(m.side)
	for i := range lane.Range(n) {
		normal := lane.At(normals, i).Turn(&m.turn)
		var lit float32
		if lane.Any(normal.Z > 0) {
			// Lifting the point and following its plane keep a surface from shading itself.
			p := lane.At(positions, i).Transform(&m.toMap).Add(normal.Scale(.5 * half))
			steep, depth := -perSide/max(normal.Z, .2), (p.Z+.25*half)*perSide
			left, top := lane.Floor(p.X+.5-half), lane.Floor(p.Y+.5-half)
			var total float32
			for across := range m.quads {
				columns := newFilterAxis(left+float32(4*across)+.5-p.X, perHalf, normal.X*steep)
				for down := range m.quads {
					rows := newFilterAxis(top+float32(4*down)+.5-p.Y, perHalf, normal.Y*steep)
					lit += m.quad((lane.Round(top)+int32(4*down))*m.side+lane.Round(left)+int32(4*across), depth, columns, rows)
					total += columns.total() * rows.total()
				}
			}
			// Where the light grazes, a coarse mesh would show its facets in the shadow's edge.
			lit = lit / max(total, 1e-6) * lane.Saturate(normal.Z*8)
		}
		out[i] = lit
	}
}

// A filterAxis has, for four rows or columns, their weights and how far a surface's plane rises toward the light there.
type filterAxis struct{ weights, rises [4]float32 }

func newFilterAxis(first, perHalf, slope float32) filterAxis {
	var a filterAxis
	for k := range 4 {
		offset := first + float32(k)
		bell := 1 - offset*perHalf*(offset*perHalf)
		a.weights[k], a.rises[k] = bell*bell, max(offset*slope, 0)
	}
	return a
}

func (a filterAxis) total() float32 {
	return a.weights[0] + a.weights[1] + (a.weights[2] + a.weights[3])
}

// quad adds up the weights of those of 4x4 texels that are not nearer to the light than a depth.
func (m *shadowLookup) quad(corner int32, depth float32, columns, rows filterAxis) float32 {
	var lit float32
	for row := range 4 {
		var depths, open [4]float32
		depths[0], depths[1], depths[2], depths[3] = lane.Load4(m.depths, corner)
		for k := range 4 {
			open[k] = lane.Select(depths[k] > depth+rows.rises[row]+columns.rises[k], 0, columns.weights[k])
		}
		lit, corner = lit+(open[0]+open[1]+(open[2]+open[3]))*rows.weights[row], corner+m.side
	}
	return lit
}
