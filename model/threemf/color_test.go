package threemf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/scenetest"
)

const (
	red, green, blue, yellow, white, none = 0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffff00ff, 0xffffffff, 0

	colors = `<basematerials id="2"><base displaycolor="#FF0000"/><base displaycolor="#0000ff00"/><base displaycolor="#10203080"/></basematerials>
<m:colorgroup id="3"><m:color color="#FF0000"/><m:color color="#00FF0080"/><m:color color="#0000FF"/><m:color color="#FFFF00"/></m:colorgroup>`
	mixes    = `<m:compositematerials id="4" matid="2" matindices="1 0"><m:composite values="0.2 0.6"/><m:composite values="0 0"/></m:compositematerials>`
	corners  = `<m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="1"/><m:tex2coord u="0" v="1"/>`
	textures = `<m:texture2d id="7" path="/3D/a.png"/><m:texture2dgroup id="5" texid="7">` + corners + `</m:texture2dgroup>
<m:texture2d id="8" path="/3D/B.png" tilestyleu="none"/><m:texture2dgroup id="6" texid="8">` + corners + `<m:tex2coord u="2" v="0"/><m:tex2coord u="2" v="1"/></m:texture2dgroup>`
	// The second texture fills only the left half of the square.
	layered = `<m:multiproperties id="9" pids="3 5 6"><m:multi pindices="3"/><m:multi pindices="3 1 4"/><m:multi pindices="3 2 5"/><m:multi pindices="3 3 3"/></m:multiproperties>`

	bambuColors = `{"filament_colour": ["#FF0000", "#00FF00FF", "#0000FF", "#000000"], "other": 1}`
	bambuParts  = `<config><object id="1"><metadata key="extruder" value="2"/><part id="2" subtype="normal_part"/>
<part id="3" subtype="normal_part"><metadata key="extruder" value="4"/></part><part id="4" subtype="modifier_part"/>
<part id="3"><metadata key="extruder" value="3"/></part></object>
<plate><metadata key="extruder" value="1"/></plate></config>`
	prusaColors  = "; extruder_colour = \"\";#FFFF00\r\n; filament_colour = #FF0000;#00FF00\r\n"
	prusaVolumes = `<config><object id="1"><volume firstid="1" lastid="1"><metadata type="volume" key="extruder" value="2"/>
<metadata type="volume" key="volume_type" value="ModelPart"/></volume></object></config>`
)

// mapped gives the square's corners the first four entries of a group.
func mapped(pid int) [2]string {
	return [2]string{fmt.Sprintf(`pid="%d" p1="0" p2="1" p3="2"`, pid), fmt.Sprintf(`pid="%d" p1="0" p2="2" p3="3"`, pid)}
}

func withImages(f files) files {
	f["3D/a.png"], f["3D/b.png"] = scenetest.Quadrants(red, green, blue, 0), scenetest.Quadrants(0, white, 0, 0)
	return f
}

func TestColors(t *testing.T) {
	const stack = `<m:multiproperties id="9" pids="2 3" blendmethods="%s"><m:multi pindices="0 1"/><m:multi pindices="1 3"/></m:multiproperties>`
	for name, c := range map[string]struct {
		resources string
		lower     uint32
		upper     uint32
	}{
		"none":              {square(1, "", "", ""), none, none},
		"one triangle":      {square(1, "", "", `pid="3" p1="1"`), none, green},
		"object":            {square(1, `pid="2" pindex="1"`, "", `p1="0"`), blue, red},
		"translucent":       {square(1, `pid="2" pindex="2"`, `pid="2"`, `pid="3"`), 0x10203080, red},
		"corners":           {square(1, "", `pid="3" p1="0" p2="2" p3="0"`, ""), 0xbc00bcff, none},
		"composites":        {mixes + square(1, `pid="4" pindex="0"`, "", `p1="1"`), 0xe10089ff, 0xbc00bcff},
		"mixed layers":      {fmt.Sprintf(stack, "mix") + square(1, `pid="9"`, "", `p1="1"`), 0xbbbc00ff, yellow},
		"multiplied layers": {fmt.Sprintf(stack, "multiply") + square(1, `pid="9"`, "", `p1="1"`), 0x000000ff, 0x000000ff},
	} {
		t.Run(name, func(t *testing.T) {
			all := load(t, single(c.resources+colors))
			all.ExpectColor(t, inLower, c.lower)
			all.ExpectColor(t, inUpper, c.upper)
			if m := all[0].Material; m != nil && (m.Alpha == material.Blend) != (name == "translucent") {
				t.Errorf("the alpha mode is %d", m.Alpha)
			}
		})
	}
}

func TestTextures(t *testing.T) {
	const overColor = `<m:multiproperties id="9" pids="3 5" %s><m:multi pindices="3 0"/><m:multi pindices="3 1"/><m:multi pindices="3 2"/><m:multi pindices="3 3"/></m:multiproperties>`
	for name, c := range map[string]struct {
		resources string
		pid       int
		want      [5]uint32 // the quadrants, and the top left one's right half
	}{
		"plain":         {"", 5, [5]uint32{red, green, blue, 0, red}},
		"over a colour": {fmt.Sprintf(overColor, ""), 9, [5]uint32{red, green, blue, yellow, red}},
		"multiplied":    {fmt.Sprintf(overColor, `blendmethods="multiply"`), 9, [5]uint32{red, green, 0xff, 0xff, red}},
		"two":           {layered, 9, [5]uint32{red, green, blue, yellow, white}},
	} {
		t.Run(name, func(t *testing.T) {
			all := load(t, withImages(single(colors+textures+c.resources+square(1, "", mapped(c.pid)[0], mapped(c.pid)[1]))))
			for i, point := range []vec{{.5, 3}, {3, 3.2}, {1.2, 1}, {3, 1}, {1.5, 3}} {
				all.ExpectColor(t, point, c.want[i])
			}
		})
	}
}

func TestMissingPropertiesWarn(t *testing.T) {
	for attributes, want := range map[string]string{
		`pid="77" p1="0"`: "group 77 does not exist", `pid="3" p1="4"`: "no entry 4", mapped(5)[0]: `lacks the texture "/3D/a.png"`,
	} {
		data := single(colors + textures + square(1, "", attributes, "")).zip()
		scenetest.Refused(t, model.Limits{}, "a.3mf", data, model.ErrBroken, want)
		if s, err := scenetest.Read(model.Loader{}, "a.3mf", data); err != nil || !strings.Contains(strings.Join(s.Warnings, ""), want) {
			t.Errorf("%s: got %v, %v, want a warning", attributes, s, err)
		}
	}
}

func TestBambuProject(t *testing.T) {
	parts := square(2, "", "", "") + square(3, "", "", "") + square(4, "", "", "")
	whole := assembly(1, `objectid="2"`, `objectid="3" `+moved(10), `objectid="4" `+moved(90), `objectid="3" `+moved(15))
	all := load(t, files{
		rootPart:                           document("", parts+whole, item(1, "")+item(2, moved(20))),
		"Metadata/project_settings.config": bambuColors, "Metadata/model_settings.config": bambuParts,
	})
	all.Expect(t, 8, vec{}, vec{24, 4})
	all.ExpectColor(t, vec{18, 1}, blue)
	all.ExpectColor(t, inLower, green)
	all.ExpectColor(t, vec{13, 1}, 0x333333ff)
	all.ExpectColor(t, vec{23, 1}, red)
}

func TestPrusaProject(t *testing.T) {
	f := single(square(1, "", "", ""))
	f["Metadata/Slic3r_PE.config"], f["Metadata/Slic3r_PE_model.config"] = prusaColors, prusaVolumes
	load(t, f).ExpectColor(t, inLower, red)
	load(t, f).ExpectColor(t, inUpper, yellow)
	f["Metadata/Slic3r_PE_model.config"] = strings.Replace(prusaVolumes, "ModelPart", "SupportBlocker", 1)
	load(t, f).Expect(t, 1, vec{}, vec{4, 4})
}

func TestPaint(t *testing.T) {
	painted := func(attribute string) files {
		f := single(square(1, "", attribute, ""))
		f["Metadata/project_settings.config"] = bambuColors
		return f
	}
	for attribute, want := range map[string]map[vec]uint32{
		`paint_color="8"`:                {inLower: green, inUpper: red},
		`slic3rpe:mmu_segmentation="0C"`: {inLower: blue},
		`paint_color="0FC"`:              {inLower: red}, // filament 18 does not exist
		`paint_color="80C1"`:             {{3, .5}: green, {3.5, 3}: blue},
		`paint_color="80C5"`:             {{3.5, 3}: green, {1, .5}: blue},
		`paint_color="80C02"`:            {{1.5, .5}: green, {2.5, .5}: blue, {3.5, 3}: red},
		`paint_color="80c01C3"`:          {{1.5, .5}: green, {3.5, .5}: blue, {3.5, 3}: red, {2.5, 1.5}: 0x333333ff},
	} {
		all := load(t, painted(attribute))
		for point, color := range want {
			all.ExpectColor(t, point, color)
		}
		for _, triangle := range all {
			if triangle.Normal()[2] <= 0 {
				t.Errorf("%s: a piece is flipped", attribute)
			}
		}
	}
	for _, code := range []string{"81", "C", "x", strings.Repeat("1", 1000)} {
		scenetest.Refused(t, model.Limits{}, "a.3mf", painted(`paint_color="`+code+`"`).zip(), model.ErrBroken, "paint is damaged")
	}
}

func TestAtlasHasNoGapsAtEdges(t *testing.T) {
	for _, apex := range []string{"4", "0.01", "31"} {
		skewed := strings.Replace(square(1, "", mapped(9)[0], mapped(9)[1]), `x="4" y="4"`, `x="3" y="`+apex+`"`, 1)
		for _, triangle := range load(t, withImages(single(colors+textures+layered+skewed))) {
			img, uvs := triangle.Material.ColorMap.Texture.Image(), triangle.Mesh.Vertices().UVs
			for step := range 3000 {
				from, to, along := uvs[triangle.Vertices[step%3]], uvs[triangle.Vertices[(step+1)%3]], float32(step)/3000
				x, y := (from[0]+along*(to[0]-from[0]))*float32(img.Rect.Dx())-.5, (from[1]+along*(to[1]-from[1]))*float32(img.Rect.Dy())-.5
				for near := range 4 {
					if img.NRGBAAt(int(x)+near%2, int(y)+near/2).A == 0 {
						t.Fatalf("apex %s: a filter at (%v, %v) reads a texel that is not baked", apex, x, y)
					}
				}
			}
		}
	}
}

func TestLayersTile(t *testing.T) {
	for style, want := range map[string][2]uint32{"wrap": {red, white}, "mirror": {white, red}, "clamp": {white, white}} {
		tiled := strings.Replace(textures, `"none"`, `"`+style+`"`, 1)
		overRed := strings.Replace(layered, `pids="3 5 6"`, `pids="3 5 6" blendmethods="multiply"`, 1)
		f := withImages(single(colors + tiled + overRed + square(1, "", mapped(9)[0], mapped(9)[1])))
		f["3D/a.png"] = scenetest.Quadrants(red, red, red, red)
		all := load(t, f)
		all.ExpectColor(t, vec{2.5, 3}, want[0])
		all.ExpectColor(t, vec{3.5, 3}, want[1])
	}
}
