// Package surface builds meshes from the vertices and polygons that STL, OBJ, PLY and OFF files list.
package surface

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/model/internal/source"
)

// samples is how many vertices choose a model's frame.
const samples = 256

// mostAtOnce is the most elements that are reserved on a guess.
const mostAtOnce = 1 << 25

// Extend lengthens a list by n elements, for the caller to fill, and returns
// those too. share is how many more times n are likely to come. Reserving for
// them at once saves copies. The elements are zero unless the list was longer before.
func Extend[T any](list []T, n int, share float64) (longer, added []T) {
	need := len(list) + n
	if n > 0 && need >= cap(list) {
		room := int(min(float64(n)*share*1.125, float64(max(mostAtOnce, 3*need))))
		list = append(meshdata.Roomy[T](max(need+room, len(list)+len(list)/2))[:0], list...)
	}
	return list[:need], list[len(list):need]
}

func reserve[T any](list []T, n int, share float64) []T {
	longer, _ := Extend(list, n, share)
	return longer[:len(list)]
}

// Append is append that reserves as Extend does.
func Append[T any](list, more []T, share float64) []T {
	list, added := Extend(list, len(more), share)
	copy(added, more)
	return list
}

// Positions gathers a file's coordinates as float32, in the frame that the first of them suggest.
type Positions struct {
	list    [][3]float32
	frame   source.Frame
	framed  bool
	waiting []geom.Vec3
}

// Len returns the number of points added.
func (p *Positions) Len() int { return len(p.list) + len(p.waiting) }

// Add appends points. See Extend for share.
func (p *Positions) Add(points []geom.Vec3, share float64) {
	if p.framed {
		p.narrow(points, share)
	} else if p.waiting = append(p.waiting, points...); len(p.waiting) >= samples {
		p.settle(share)
	}
}

func (p *Positions) settle(share float64) {
	p.frame, p.framed = frameOf(len(p.waiting), func(i int) geom.Vec3 { return p.waiting[i] }), true
	p.narrow(p.waiting, share)
	p.waiting = nil
}

func (p *Positions) narrow(points []geom.Vec3, share float64) {
	var added [][3]float32
	p.list, added = Extend(p.list, len(points), share)
	if p.frame.Moves() {
		for i, point := range points {
			added[i] = p.frame.Narrow(point[0], point[1], point[2])
		}
		return
	}
	for i := range added {
		to, from := &added[i], &points[i]
		to[0], to[1], to[2] = float32(from[0]), float32(from[1]), float32(from[2])
	}
}

// Finish returns the positions, and the transform that takes them back to the file's coordinates.
func (p *Positions) Finish() ([][3]float32, geom.Mat4) {
	if !p.framed {
		p.settle(0)
	}
	return p.list, p.frame.Transform()
}

// Reframe moves positions that a file gave as float32 into their frame, and returns the transform back.
func Reframe(positions [][3]float32) geom.Mat4 {
	frame := frameOf(len(positions), func(i int) geom.Vec3 { return geom.Widen(positions[i]) })
	if frame.Moves() {
		for i, p := range positions {
			positions[i] = frame.Narrow(float64(p[0]), float64(p[1]), float64(p[2]))
		}
	}
	return frame.Transform()
}

func frameOf(n int, point func(int) geom.Vec3) source.Frame {
	spread := make([]geom.Vec3, min(n, samples))
	for i := range spread {
		spread[i] = point(int(int64(i) * int64(n) / int64(len(spread))))
	}
	return source.NewFrame(spread)
}
