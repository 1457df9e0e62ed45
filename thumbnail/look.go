package thumbnail

import (
	"context"
	"fmt"
	"os"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/studio"
)

// A look is what lighting keeps from one picture to the next.
type look struct {
	studio   studio.Studio
	panorama *studio.Panorama
	source   os.FileInfo // of the panorama
}

// paintLit queues the lit model on the frame. The frame and the painter are set up for the take.
func (r *Renderer) paintLit(ctx context.Context, t take) error {
	look := studio.Look{
		SceneLights: t.Lights == "file", NoShadow: t.NoShadow, NoOcclusion: t.NoOcclusion, GroundShadow: t.GroundShadow,
		Stops: t.Exposure, NoToneMap: t.ToneMap == "none",
	}
	if path := r.Settings.Environment; path != "" && !look.SceneLights {
		if err := r.look.load(path); err != nil {
			return err
		}
		look.Panorama = r.look.panorama
	}
	return r.look.studio.Paint(ctx, &r.frame, &r.painter, t.scene, look)
}

// load reads a panorama, unless it is the one that was read last and has not changed.
func (l *look) load(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("environment: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return fmt.Errorf("environment: %w", err)
	}
	if old := l.source; old != nil && os.SameFile(old, info) && old.Size() == info.Size() && old.ModTime().Equal(info.ModTime()) {
		return nil
	}
	panorama, err := studio.ReadPanorama(file)
	if err != nil {
		return fmt.Errorf("environment %s: %w", path, err)
	}
	l.panorama, l.source = panorama, info
	return nil
}

// defaultMaterial is for parts that have none.
func (o Options) defaultMaterial() *material.PBR {
	m := studio.DefaultMaterial()
	if o.raw() {
		for k, c := range m.Color[:3] {
			m.Color[k] = float32(geom.EncodeSRGB(float64(c)))
		}
	}
	return m
}
