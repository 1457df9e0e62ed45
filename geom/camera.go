package geom

import "math"

// LookAt returns the view matrix of a camera at eye that faces target. As in
// OpenGL, the camera looks along its own -Z, with +Y up.
func LookAt(eye, target, up Vec3) Mat4 {
	back := eye.Sub(target).Unit()
	right := up.Cross(back).Unit()
	up = back.Cross(right)
	return Mat4{
		right[0], up[0], back[0], 0,
		right[1], up[1], back[1], 0,
		right[2], up[2], back[2], 0,
		-right.Dot(eye), -up.Dot(eye), -back.Dot(eye), 1,
	}
}

// Perspective returns OpenGL's projection for a vertical field of view and a
// ratio of width to height. far may be infinite.
func Perspective(radians, aspect, near, far float64) Mat4 {
	focal := 1 / Tan(float64(radians/2))
	m := Mat4{0: focal / aspect, 5: focal, 10: -1, 11: -1, 14: -2 * near}
	if !math.IsInf(far, 1) {
		m[10], m[14] = (near+far)/(near-far), 2*near*far/(near-far)
	}
	return m
}

// Orthographic returns OpenGL's parallel projection of the given box.
func Orthographic(left, right, bottom, top, near, far float64) Mat4 {
	// Once this is inlined, a caller's products could fuse with the sums below.
	left, right, bottom, top, near, far = float64(left), float64(right), float64(bottom), float64(top), float64(near), float64(far)
	width, height, depth := right-left, top-bottom, far-near
	return Mat4{
		0: 2 / width, 5: 2 / height, 10: -2 / depth,
		12: -(right + left) / width, 13: -(top + bottom) / height, 14: -(far + near) / depth, 15: 1,
	}
}
