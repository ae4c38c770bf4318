package web

import (
	"bytes"
	"embed"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

//go:embed assets
var assets embed.FS

// contentTypes is used in place of package mime, which takes types from the
// system's settings. A browser refuses a module that comes with the wrong one.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// serveFile serves the page or one of its files. They hold no data, so they need
// no token.
func serveFile(w http.ResponseWriter, r *http.Request) error {
	// The handler may be mounted under any prefix, so only the end of the path counts.
	isPage := r.URL.Path == "" || strings.HasSuffix(r.URL.Path, "/")
	name := "assets/index.html"
	if !isPage {
		name = r.URL.Path[strings.LastIndex(r.URL.Path, "/assets/")+1:]
	}
	content, err := assets.ReadFile(name)
	if err != nil {
		return refusef(http.StatusNotFound, "there is no such page")
	}
	if err := checkMethod(w, r, http.MethodGet, http.MethodHead); err != nil {
		return err
	}
	if isPage && redirectToSlash(w, r) {
		return nil
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	return nil
}

// redirectToSlash sends the browser from /prefix to /prefix/, where the page's
// relative addresses work. It reports whether that was needed.
func redirectToSlash(w http.ResponseWriter, r *http.Request) bool {
	// Unlike r.URL, this still has the prefix after http.StripPrefix.
	asked, err := url.ParseRequestURI(r.RequestURI)
	if err != nil || asked.Path == "" || strings.HasSuffix(asked.Path, "/") {
		return false
	}
	w.Header().Set("Location", "./"+path.Base(asked.EscapedPath())+"/")
	w.WriteHeader(http.StatusTemporaryRedirect)
	return true
}
