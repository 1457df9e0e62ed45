package geom

import "math"

// Package math computes these functions differently on different targets.
// The series here use only operations that IEEE 754 defines exactly, and are
// good to about 1e-14.

// Radians converts an angle from degrees.
func Radians(degrees float64) float64 { return float64(degrees * (math.Pi / 180)) }

// Sin returns the sine of x radians.
func Sin(x float64) float64 { return sineFrom(x, 0) }

// Cos returns the cosine of x radians.
func Cos(x float64) float64 { return sineFrom(x, 1) }

// Tan returns the tangent of x radians.
func Tan(x float64) float64 { return Sin(x) / Cos(x) }

// sineFrom returns the sine of x plus some quarter turns.
func sineFrom(x, quarters float64) float64 {
	const high, low = 1.57079632673412561417, 6.07710050650619224932e-11 // pi/2, in two parts
	turns := math.Floor(float64(x*(2/math.Pi)) + .5)
	x = x - float64(turns*high) - float64(turns*low)
	quadrant := turns + quarters
	quadrant -= float64(4 * math.Floor(quadrant/4))
	term, power := x, 1.0
	if quadrant == 1 || quadrant == 3 {
		term, power = 1, 0
	}
	sum := term
	for range 9 {
		power += 2
		term = -term * x * x / (power * (power - 1))
		sum += term
	}
	if quadrant >= 2 {
		return -sum
	}
	return sum
}

// Exp returns e to the power x.
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	x = min(max(x, -800), 800)
	twos := math.Floor(float64(x*math.Log2E) + .5)
	x -= float64(twos * math.Ln2)
	sum := 1.0
	for n := 14.0; n > 0; n-- {
		sum = 1 + sum*x/n
	}
	return math.Ldexp(sum, int(twos))
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x) // the special cases are exact
	}
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction+fraction, twos-1
	}
	s := (fraction - 1) / (fraction + 1)
	return float64(2*oddSeries(s, s*s)) + float64(float64(twos)*math.Ln2)
}

// oddSeries returns x + x*step/3 + x*step²/5 and so on.
func oddSeries(x, step float64) float64 {
	sum := 0.0
	for n := 23.0; n > 0; n -= 2 {
		sum = float64(sum*step) + 1/n
	}
	return float64(sum * x)
}

// Pow returns x to the power y, for x of at least 0.
func Pow(x, y float64) float64 {
	if y == 0 {
		return 1
	}
	return Exp(float64(y * Log(x)))
}

// Atan2 returns the angle from the X axis to the point (x, y), from -pi to pi.
func Atan2(y, x float64) float64 {
	small, large := min(math.Abs(x), math.Abs(y)), max(math.Abs(x), math.Abs(y))
	if large == 0 {
		return 0
	}
	t := small / large
	for range 2 { // halving the angle twice makes the series short
		t /= 1 + math.Sqrt(1+float64(t*t))
	}
	angle := float64(4 * oddSeries(t, -t*t))
	if math.Abs(y) > math.Abs(x) {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// Acos returns the angle whose cosine is x, which is first clamped to -1..1.
func Acos(x float64) float64 {
	x = min(max(x, -1), 1)
	return Atan2(math.Sqrt((1-x)*(1+x)), x)
}
