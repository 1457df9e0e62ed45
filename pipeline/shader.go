package pipeline

// A Shader colours fragments. Shade is called on many goroutines at once, in no
// set order, and not for hidden pixels. It must set the first N lanes of Color,
// each from that lane's inputs alone, and must not keep the Fragments.
type Shader interface{ Shade(*Fragments) }

// A Discarder is a Shader that may discard fragments. That has to be known
// beforehand, since other shaders run only after visibility is decided.
type Discarder interface {
	Shader
	Discards() bool
}

// ShaderFunc makes a function a Shader.
type ShaderFunc func(*Fragments)

// Shade calls the function.
func (shade ShaderFunc) Shade(f *Fragments) { shade(f) }

// DiscarderFunc makes a function a Shader that may use Fragments.Discarded.
type DiscarderFunc func(*Fragments)

// Shade calls the function.
func (shade DiscarderFunc) Shade(f *Fragments) { shade(f) }

// Discards returns true.
func (DiscarderFunc) Discards() bool { return true }
