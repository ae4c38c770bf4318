//go:build !unix

package atomicfile

import "io/fs"

// ownerOf returns nil, since a new file takes its rights from its folder here.
func ownerOf(fs.FileInfo) *owner { return nil }
