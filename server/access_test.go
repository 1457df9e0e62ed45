package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestToken(t *testing.T) {
	f := start(t, Config{Token: "secret\n", Models: write(t, t.TempDir(), "ring.stl", string(ring))})
	for _, given := range []string{"", "Bearer", "Bearer wrong", "Bearer secrets", "Basic secret", "secret"} {
		f.post("/render", ring, "Authorization", given).isProblem(http.StatusUnauthorized, "token").has("WWW-Authenticate", "Bearer")
	}
	f.post("/info", ring).is(http.StatusUnauthorized)
	for _, target := range []string{"/render/ring.stl", "/render/missing.stl", "/info/ring.stl", "/metrics"} {
		f.get(target).is(http.StatusUnauthorized)
	}
	f.post("/render?size=16", ring, "Authorization", "bearer secret", "Host", "thumbnails.example").is(http.StatusOK)
	for _, target := range []string{"/", "/healthz", "/openapi.json"} {
		f.get(target).is(http.StatusOK)
	}
}

func TestOtherOrigins(t *testing.T) {
	models := write(t, t.TempDir(), "ring.stl", string(ring))
	f := start(t, Config{Models: models})
	const target = "/render/ring.stl?size=16"
	f.get(target, "Host", "rebound.example:8080").isProblem(http.StatusForbidden, "rebound.example")
	for _, headers := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://other.example"}, {"Origin", "null"}} {
		f.get(target, headers...).isProblem(http.StatusForbidden, "another origin")
		f.post("/render", ring, headers...).isProblem(http.StatusForbidden, "another origin")
	}
	for _, headers := range [][]string{{"Host", "localhost:1"}, {"Host", "[::1]:1"}, {"Sec-Fetch-Site", "none"}, {"Origin", "http://" + f.address}} {
		f.get(target, headers...).is(http.StatusOK).has("Cross-Origin-Resource-Policy", "same-origin").has("Access-Control-Allow-Origin", "")
	}
	start(t, Config{Models: models, NoAuth: true}).get(target, "Host", "thumbnails.example", "Sec-Fetch-Site", "cross-site").
		is(http.StatusOK).has("Cross-Origin-Resource-Policy", "")
}

// outward is a listener on loopback that claims to be on every address.
type outward struct{ net.Listener }

func (outward) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv6unspecified, Port: 8080} }

func TestBeyondLoopback(t *testing.T) {
	for _, config := range []Config{{}, {Token: "secret"}, {NoAuth: true}} {
		s, allowed := newServer(t, config), config != Config{}
		l, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		ended, end := context.WithCancel(t.Context())
		end()
		if err := s.Serve(ended, outward{l}); errors.Is(err, ErrExposed) == allowed {
			t.Errorf("with %+v, Serve gives %v", config, err)
		}

		// Mounted in another server, the handler judges by where each request arrived.
		arrived := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)})
		recorder := httptest.NewRecorder()
		s.ServeHTTP(recorder, httptest.NewRequestWithContext(arrived, http.MethodGet, "http://192.0.2.1/healthz", nil))
		if (recorder.Code == http.StatusOK) != allowed {
			t.Errorf("with %+v, the handler gives status %d", config, recorder.Code)
		}
	}
}
