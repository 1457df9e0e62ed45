package threemf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/trigon/trigon/model/internal/source"
)

// largestSettings is far beyond what slicers write: a kilobyte for each object.
const largestSettings = 32 << 20

// A project is what Bambu Studio, OrcaSlicer and PrusaSlicer keep beside the model.
type project struct {
	filaments group
	objects   map[uint32]objectSettings // of the root part
}

type setting struct {
	filament int  // counted from 1; 0 inherits
	hidden   bool // a modifier, negative volume or support marker, which is not printed
}

type objectSettings struct {
	setting
	components []componentSetting // Bambu's and Orca's parts, in order
	byID       map[uint32]setting // the same, by their object's id
	volumes    []volume           // Prusa's, in order
}

type componentSetting struct {
	object uint32
	setting
}

// component goes by position where it can, since parts that share a mesh have the same id.
func (s *objectSettings) component(position int, object uint32) setting {
	if position < len(s.components) && s.components[position].object == object {
		return s.components[position].setting
	}
	return s.byID[object]
}

// A volume is a range of an object's triangles.
type volume struct {
	first, last uint32
	setting
}

// filament returns the swatch of a filament. For 0 it is the inherited one, or else the first.
func (p *project) filament(n int, inherited swatch) swatch {
	switch {
	case n >= 1 && n <= len(p.filaments.colors):
		return swatch{&p.filaments, uint32(n - 1)}
	case inherited.group == nil && len(p.filaments.colors) > 0:
		return swatch{&p.filaments, 0}
	}
	return inherited
}

func readProject(a *archive) (*project, error) {
	p := &project{filaments: group{linked: true}, objects: map[uint32]objectSettings{}}
	var err error
	if entry := a.find("Metadata/project_settings.config"); entry != nil {
		err = p.readFilaments(a.File, entry, bambuColors)
	} else if entry := a.find("Metadata/Slic3r_PE.config"); entry != nil {
		err = p.readFilaments(a.File, entry, prusaColors)
	}
	if err := a.Tolerate(err); err != nil {
		return nil, err
	}
	if entry := cmp.Or(a.find("Metadata/model_settings.config"), a.find("Metadata/Slic3r_PE_model.config")); entry != nil {
		return p, a.Tolerate(p.readObjects(a.File, entry))
	}
	return p, nil
}

func (p *project) readFilaments(f *source.File, entry *zip.File, parse func([]byte) ([]string, error)) error {
	stream, err := f.OpenEntry(entry)
	if err != nil {
		return err
	}
	defer stream.Close()
	var colors []string
	text, err := io.ReadAll(io.LimitReader(stream, largestSettings))
	if err == nil {
		colors, err = parse(text)
	}
	if err != nil {
		return f.Broken("%s: %w", source.Printable(entry.Name), err)
	}
	known := false
	for _, text := range colors {
		c, ok := parseColor(text)
		// Black plastic still reflects this much, and would show no shape if it did not.
		const darkest = .033
		if max(c[0], c[1], c[2]) < darkest {
			c = rgba{darkest, darkest, darkest}
		}
		p.filaments.colors, known = append(p.filaments.colors, rgba{c[0], c[1], c[2], 1}), known || ok
	}
	if !known {
		p.filaments.colors = nil
	}
	return nil
}

func bambuColors(text []byte) ([]string, error) {
	var settings struct {
		Colors []string `json:"filament_colour"`
	}
	if err := json.Unmarshal(text, &settings); err != nil {
		return nil, fmt.Errorf("the filament colours cannot be read: %w", err)
	}
	return settings.Colors, nil
}

// prusaColors reads lines such as "; filament_colour = #FF8000;#000000". An extruder's colour overrides its filament's.
func prusaColors(text []byte) ([]string, error) {
	var colors, overrides []string
	for line := range strings.Lines(string(text)) {
		switch key, value, _ := strings.Cut(line, "="); strings.Trim(key, "; \t") {
		case "filament_colour":
			colors = strings.Split(value, ";")
		case "extruder_colour":
			overrides = strings.Split(value, ";")
		}
	}
	for i, override := range overrides {
		if i == len(colors) {
			colors = append(colors, override)
		} else if _, ok := parseColor(override); ok {
			colors[i] = override
		}
	}
	return colors, nil
}

// readObjects reads the file of either slicer, which differ only in how an object is divided.
func (p *project) readObjects(f *source.File, entry *zip.File) error {
	if entry.UncompressedSize64 > largestSettings {
		return f.Broken("%s is too large to be a slicer's settings", source.Printable(entry.Name))
	}
	var objectID, partID uint32
	var whole objectSettings
	var piece volume
	var open *setting
	return scan(f, entry, func(t *tag) error {
		switch {
		case t.name == "object" && !t.closing:
			objectID, whole, open = t.index("id"), objectSettings{byID: map[uint32]setting{}}, &whole.setting
		case open == nil:
		case t.name == "object":
			slices.SortStableFunc(whole.volumes, func(a, b volume) int { return cmp.Compare(a.first, b.first) })
			p.objects[objectID], open = whole, nil
		case t.name == "part" && !t.closing:
			subtype := t.raw("subtype")
			partID, piece, open = t.index("id"), volume{hidden: subtype != "" && subtype != "normal_part"}, &piece.setting
		case t.name == "part":
			whole.components = append(whole.components, componentSetting{partID, piece.setting})
			whole.byID[partID], open = piece.setting, &whole.setting
		case t.name == "volume" && !t.closing:
			piece, open = volume{first: t.index("firstid"), last: t.index("lastid")}, &piece.setting
		case t.name == "volume":
			whole.volumes, open = append(whole.volumes, piece), &whole.setting
		case t.name == "metadata":
			switch value := t.raw("value"); t.raw("key") {
			case "extruder":
				open.filament, _ = strconv.Atoi(value)
			case "volume_type":
				open.hidden = value != "ModelPart"
			case "modifier":
				open.hidden = value == "1"
			}
		}
		return nil
	})
}
