package checkout

import (
	"path/filepath"

	"github.com/grantbook/grantbook/internal/call/paths"
)

// RealPath returns a clean, absolute path without its symbolic links. The end of the
// path need not exist. A path whose links cannot be followed is only cleaned.
func RealPath(path string) string {
	path = filepath.Clean(path)
	resolved, differs := paths.Resolve(new(paths.Frame).Read([]byte(filepath.ToSlash(path))))
	if !differs || resolved.Kind == paths.Unreadable {
		return path
	}
	return filepath.FromSlash(resolved.String())
}

// Respell returns an absolute path by the checkout's own name, for an agent that reached
// its working directory through a symbolic link. Only the part that the path shares with
// that directory is resolved, so a policy still sees any link further on.
func (c Checkout) Respell(workingDir, path string) string {
	for shared := range upFrom(filepath.Clean(workingDir)) {
		rest, isShared := below(shared, path)
		if !isShared {
			continue
		}
		realShared := RealPath(shared)
		if _, inCheckout := below(c.Root, realShared); inCheckout {
			return filepath.Join(realShared, rest)
		}
		break
	}
	return path
}

// below returns a path relative to dir, if dir holds it.
func below(dir, path string) (rest string, isBelow bool) {
	rest, err := filepath.Rel(dir, path)
	return rest, err == nil && filepath.IsLocal(rest)
}
