package store

import (
	"os"
	"path/filepath"

	"github.com/grantbook/grantbook"
)

// Protect adds the files that the command uses to a policy's protected
// paths, under each name by which a call could reach them.
func Protect(opts *grantbook.PolicyOptions, locations ...string) error {
	for _, location := range locations {
		if !isProtectable(location) {
			continue
		}
		absolute, err := filepath.Abs(location)
		if err != nil {
			return err
		}
		opts.Protected = append(opts.Protected, absolute)

		target, err := filepath.EvalSymlinks(absolute)
		if err == nil && target != absolute {
			opts.Protected = append(opts.Protected, target)
		}

		// If the policy has no roots, a relative path in a call most likely starts
		// at the working directory.
		relative, isInside := relativeToWorkingDir(absolute)
		if isInside && len(opts.Roots) == 0 {
			opts.Protected = append(opts.Protected, relative)
		}
	}
	return nil
}

// isProtectable reports whether a location is a regular file, or a path at which
// one could be created. Pipes and devices, such as /dev/stdin, are not protected.
func isProtectable(location string) bool {
	if location == "" || location == "-" {
		return false
	}
	info, err := os.Stat(location)
	return err != nil || info.Mode().IsRegular()
}

// relativeToWorkingDir returns a path in the form "./a/b", if it is inside the
// working directory.
func relativeToWorkingDir(absolute string) (relative string, isInside bool) {
	workingDir, err := os.Getwd()
	if err != nil {
		return "", false
	}
	relative, err = filepath.Rel(workingDir, absolute)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return "./" + filepath.ToSlash(relative), true
}
