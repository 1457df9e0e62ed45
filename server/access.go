package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// checkReach refuses a request that comes from farther away than the configuration allows.
// The token and the waiver both leave that question to others.
func (s *Server) checkReach(r *http.Request) error {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	switch {
	case s.config.NoAuth || s.config.Token != "":
	case local != nil && !local.IP.IsLoopback():
		return problemf(http.StatusForbidden, "serving beyond loopback needs --token, or --no-auth to do without")
	case local != nil && !isFixedHost(r.Host):
		return problemf(http.StatusForbidden, "serving under the name %q needs --token, or --no-auth to do without", r.Host)
	}
	return nil
}

// isFixedHost reports whether a Host header is an address or localhost. Any other
// name could be that of another site, which has pointed it here to get past the same-origin policy.
func isFixedHost(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	_, err := netip.ParseAddr(name)
	return err == nil || name == "localhost" || strings.HasSuffix(name, ".localhost")
}

// authorize refuses a request that may not have work done, or see the metrics.
func (s *Server) authorize(r *http.Request) error {
	switch {
	case s.config.NoAuth:
	case s.config.Token != "":
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		given, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.config.Token))
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(given[:], want[:]) != 1 {
			return problemf(http.StatusUnauthorized, "the request needs the server's token, as in Authorization: Bearer TOKEN")
		}
	default:
		// The check passes every GET, but here a GET is work too, and its picture is private.
		unsafe := *r
		unsafe.Method = http.MethodPost
		if s.origins.Check(&unsafe) != nil {
			return problemf(http.StatusForbidden, "a page on another origin may not use this server")
		}
	}
	return nil
}

func (s *Server) protect(header http.Header) {
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'")
	if !s.config.NoAuth {
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
	}
}
