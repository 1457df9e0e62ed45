package server

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/trigon/trigon/thumbnail"
)

const maxQueryBytes = 4 << 10

// An order is what a request wants of a model.
type order struct {
	info          bool // its description, not its picture
	options       thumbnail.Options
	pictureMemory int64
	environment   string // changes when the renderer would read the panorama again
}

// parameters lists the options that an order takes.
func parameters(info bool) []thumbnail.Field {
	return slices.DeleteFunc(thumbnail.Fields(), func(f thumbnail.Field) bool { return info && f.Group != "Model" })
}

func (s *Server) parseOrder(query string, info bool) (o order, err error) {
	o.info = info
	if o.options, err = parseOptions(query, parameters(info)); err != nil || info {
		return o, err
	}
	if err := s.config.Settings.Check(o.options); err != nil {
		return o, problemf(http.StatusBadRequest, "%v", err)
	}
	if o.pictureMemory = pictureMemory(o.options); o.pictureMemory > s.shares.largestPicture {
		return o, problemf(http.StatusBadRequest, "the picture takes %d MiB to draw, more than the limit of %d MiB: ask for a smaller size, a lower quality or fewer frames",
			o.pictureMemory>>20+1, s.shares.largestPicture>>20)
	}
	o.environment, err = s.config.environmentStamp()
	return o, err
}

func parseOptions(query string, fields []thumbnail.Field) (options thumbnail.Options, _ error) {
	if len(query) > maxQueryBytes {
		return options, problemf(http.StatusBadRequest, "the query is longer than the limit of %d bytes", maxQueryBytes)
	}
	values, err := url.ParseQuery(query)
	if err != nil {
		return options, problemf(http.StatusBadRequest, "the query cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		at := slices.IndexFunc(fields, func(f thumbnail.Field) bool { return f.Name == name })
		value := values.Get(name)
		switch {
		case at < 0:
			return options, problemf(http.StatusBadRequest, "there is no parameter %q: openapi.json lists them", name)
		case len(values[name]) > 1:
			return options, problemf(http.StatusBadRequest, "%s is given more than once", name)
		case value == "" && fields[at].Type == "boolean":
			value = "true"
		case value == "": // often what is left of background=#fff
			return options, problemf(http.StatusBadRequest, "%s needs a value; in an address, # is written %%23", name)
		}
		if err := options.Set(name, value); err != nil {
			return options, err
		}
	}
	return options, nil
}

// A digest stands for content.
type digest [sha256.Size]byte

// key names the answer to an order, for a model that origin identifies.
func (o order) key(origin string) digest {
	return sha256.Sum256(fmt.Appendf(nil, "%q %t %q %q %q", thumbnail.Version(), o.info, o.options, o.environment, origin))
}
