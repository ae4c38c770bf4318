package floor

import "slices"

// A Listing has the floor's own rows and files, for the manual.
type Listing struct {
	// Reasons are those that belong to no one program.
	Reasons []Reason
	// StartupNames are the names of a shell's start-up files in any folder. StartupDirs are
	// such files and folders, or the ends of their paths.
	StartupNames, StartupDirs []string
}

// List returns what the floor holds besides the dangers in the catalog and the agents' settings.
func List() Listing {
	reasons := []Reason{protectedPath, nearProtectedPath, deletesElsewhere, missingFile}
	for _, row := range commandRows {
		reasons = append(reasons, row.Reason)
	}
	for _, row := range changeRows {
		reasons = append(reasons, row.Reason)
	}
	return Listing{reasons, slices.Clone(startupNames), append(slices.Clone(startupDirs), fishDir)}
}
