//go:build !unix

package hookclient

import "os"

// hasNoReader cannot tell on this system, where a question stays until its hook ends.
func hasNoReader(*os.File) bool { return false }
