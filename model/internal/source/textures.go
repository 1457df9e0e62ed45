package source

import (
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/texture"
)

// An Image opens an encoded picture. It is called only if the picture is in
// use. Requests whose images return the same *File share one texture.
type Image func() (*File, error)

// SideImage returns the image in a side file.
func (f *File) SideImage(name string) Image {
	return func() (*File, error) { return f.Side(name) }
}

// AsImage returns f itself as an image. See Embedded and Section.
func (f *File) AsImage() Image {
	return func() (*File, error) { return f, nil }
}

// A TextureRequest is a material's wish for a texture.
type TextureRequest struct {
	Owner *material.PBR
	Image Image
	Set   func(*texture.Texture)
}

// WantTexture asks for an image to be decoded after parsing, provided that a
// part of the scene has owner as its material, or owner is nil. The calls to
// set come in the order of the requests, and not at all for an image that fails.
func (j *Job) WantTexture(owner *material.PBR, image Image, set func(*texture.Texture)) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.requests = append(j.requests, TextureRequest{owner, image, set})
}

// AfterTextures registers work for when every texture is set, such as merging two maps.
func (j *Job) AfterTextures(work func()) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.afterTextures = append(j.afterTextures, work)
}

// Textures returns what WantTexture and AfterTextures were given.
func (j *Job) Textures() (requests []TextureRequest, after []func()) {
	return j.requests, j.afterTextures
}
