package threemf_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/trigon/trigon/geom"
)

const rootPart = "3D/3dmodel.model"

type vec = geom.Vec3

// files are the parts of a package, by name.
type files map[string]string

func (f files) zip() []byte { return f.zipBy(zip.Store) }

func (f files) zipBy(method uint16) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = entry.Write([]byte(f[name]))
	}
	_ = w.Close()
	return out.Bytes()
}

func relationships(target string) string {
	return `<Relationships><Relationship Target="/a.png" Type="http://x/thumbnail"/><Relationship Target="` + target +
		`" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>`
}

func document(attributes, resources, items string) string {
	return `<?xml version="1.0"?>` + "\n<model " + attributes + "><resources>" + resources + "</resources>\n<build>" + items + "</build></model>"
}

// single is a package that builds object 1.
func single(resources string) files { return files{rootPart: document("", resources, item(1, ""))} }

func item(id int, attributes string) string {
	return fmt.Sprintf(`<item objectid="%d" %s/>`, id, attributes)
}

func moved(x int) string { return fmt.Sprintf(`transform="1 0 0 0 1 0 0 0 1 %d 0 0"`, x) }

// square is 4 wide. It takes the attributes of the object and of its lower right and upper left triangles.
func square(id int, attributes, lower, upper string) string {
	return fmt.Sprintf(`<object id="%d" %s><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="4" y="0" z="0"/>
<vertex x="4" y="4" z="0"/><vertex x="0" y="4" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2" %s/><triangle v1="0" v2="2" v3="3" %s/></triangles></mesh></object>`, id, attributes, lower, upper)
}

var inLower, inUpper = vec{3, 1}, vec{1, 3}

func assembly(id int, components ...string) string {
	text := fmt.Sprintf(`<object id="%d"><components>`, id)
	for _, attributes := range components {
		text += "<component " + attributes + "/>"
	}
	return text + "</components></object>"
}
