// Package pipeline turns draws of meshes into pixels.
//
// Make a [Mesh], queue it on a [Frame] with a [Shader] and a [State], and call
// Render. The picture is what drawing in call order would give, to the bit, on
// any processor and with any number of threads.
//
// # Vertices
//
// [Vertices] has a slice for each attribute. [VerticesOf] fills it from a slice of your own
// struct, and [Layout.Vertices] from an interleaved buffer. A mesh is checked once and drawn
// often; [Frame.DrawVertices] and [Frame.DrawIndexed] take vertices that are drawn only once.
//
// # Shaders
//
// Package material has the built-in shaders. The easiest of your own is a [PixelFunc], and the
// fastest a [ShaderFunc], which gets a batch of [Fragments]. A [VertexShader] goes with any of them.
//
// Shaders run during Render, not during Draw, so what they read must not change in between. To keep
// the same pixels everywhere, a shader wraps each product in a conversion before adding to it, as in
// float32(a*b) + c, takes Sin, Pow and the like from package geom instead of math, clamps a number before
// it converts it to an integer, and keeps no state from one fragment to the next.
package pipeline
