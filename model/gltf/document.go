package gltf

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"math"
	"strconv"

	"github.com/trigon/trigon/scene"
)

// A document is the JSON of a glTF file. The unexported fields of its objects hold what has been built from them.
type document struct {
	Asset              asset            `json:"asset"`
	ExtensionsUsed     []string         `json:"extensionsUsed"`
	ExtensionsRequired []string         `json:"extensionsRequired"`
	Scene              ref              `json:"scene"`
	Scenes             []sceneRoots     `json:"scenes"`
	Nodes              list[node]       `json:"nodes"`
	Meshes             list[mesh]       `json:"meshes"`
	Accessors          list[accessor]   `json:"accessors"`
	BufferViews        list[bufferView] `json:"bufferViews"`
	Buffers            []buffer         `json:"buffers"`
	Materials          list[surface]    `json:"materials"`
	Textures           []textureDef     `json:"textures"`
	Images             []imageDef       `json:"images"`
	Samplers           []sampler        `json:"samplers"`
	Skins              []skin           `json:"skins"`
	Animations         []animation      `json:"animations"`
	Cameras            []camera         `json:"cameras"`
	Extensions         struct {
		Lights struct {
			Lights []light `json:"lights"`
		} `json:"KHR_lights_punctual"`
		Variants struct {
			Variants []named `json:"variants"`
		} `json:"KHR_materials_variants"`
	} `json:"extensions"`
}

type asset struct {
	Version jsontext.Value `json:"version"` // a string, but some write a number
}

type named struct {
	Name string `json:"name"`
}

func (n named) name() string { return n.Name }

type sceneRoots struct {
	named
	Nodes []ref `json:"nodes"`
}

type mesh struct {
	named
	Primitives []primitive `json:"primitives"`
	Weights    []float32   `json:"weights"`

	parts map[string][]scene.Part // by pose
}

// An integer is a size, offset or code. It may be written as 3, 3.0 or 3e0.
type integer int64

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (n *integer) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	// Small enough that a count times a stride cannot overflow.
	value, err := readInteger(d, 0, 1<<40)
	*n = integer(value)
	return err
}

// A ref is an index into one of the document's lists, plus one, so that its zero value is none.
type ref uint32

const none ref = 0

func refTo(index int) ref { return ref(index + 1) }
func (r ref) index() int  { return int(r) - 1 }

func (r ref) String() string { return strconv.Itoa(r.index()) }

// UnmarshalJSONFrom implements json.UnmarshalerFrom. Some exporters write -1 for none.
func (r *ref) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := readInteger(d, -1, math.MaxInt32-1)
	*r = ref(value + 1)
	return err
}

// readInteger reads a whole number in a range. It takes null as the least.
func readInteger(d *jsontext.Decoder, least, most float64) (int64, error) {
	token, err := d.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return int64(least), err
	}
	if token.Kind() == '0' {
		if value, err := token.Float(); err == nil && value >= least && value <= most && value == math.Floor(value) {
			return int64(value), nil
		}
	}
	return 0, errors.New("not a whole number in range")
}

// An optional is a value that has a default other than zero.
type optional[T any] struct {
	value T
	set   bool
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *optional[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	o.set = d.PeekKind() != 'n'
	return json.UnmarshalDecode(d, &o.value)
}

func (o *optional[T]) or(fallback T) T {
	if o.set {
		return o.value
	}
	return fallback
}

// A list is an array that may be long. It doubles as it grows, where a slice would be copied many times over.
type list[T any] []T

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *list[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if *l = nil; d.PeekKind() != '[' {
		return json.UnmarshalDecode(d, (*[]T)(l))
	}
	_, err := d.ReadToken()
	for n := 0; err == nil && d.PeekKind() != ']'; n++ {
		if n == cap(*l) {
			*l = append(make([]T, 0, 2*n+1), *l...)
		}
		*l = (*l)[:n+1]
		err = json.UnmarshalDecode(d, &(*l)[n])
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}
