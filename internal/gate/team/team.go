// Package team reads the rules that a team keeps in its repository. Anyone can write a
// repository, so the file can only make a project stricter: its denies and asks hold, its
// allows wait for the user to accept them, and a file that cannot be read is an error.
package team

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"syscall"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/rule"
)

const (
	// coarsestTick is the most time that two edits can lie apart and get the same time stamp, as on FAT.
	coarsestTick = 2 * time.Second
	// maxProjects is how many files a Cache remembers before it starts afresh.
	maxProjects = 256
)

// Path returns where a project's team keeps its rules.
func Path(project string) string { return filepath.Join(project, ".grantbook", "policy.jsonc") }

// Cache reads the files of many projects. Its methods may be called from any goroutine.
type Cache struct {
	ownPolicy string

	mu       sync.Mutex
	readings map[string]*reading // by project
}

// A reading is what a file held at one moment. It never changes.
type reading struct {
	info fs.FileInfo
	// firstSeen is when the file was first found with this info.
	firstSeen time.Time
	// isFinal says that the text was read a whole tick after that, so any later edit changes the info.
	isFinal bool
	text    []byte
	rules   rules
	err     error // the mistake in the text
}

// NewCache returns an empty Cache. It never takes ownPolicy, the path of the policy in
// grantbook's folder, for a team's file, nor the file in the user's home. The path may be empty.
func NewCache(ownPolicy string) *Cache {
	return &Cache{ownPolicy: ownPolicy, readings: map[string]*reading{}}
}

// Rules returns the denies and asks of a project's team as they are saved now, or nothing if it
// has no file. The caller must not change them. With an error, the project's calls must not run.
func (c *Cache) Rules(project string) ([]grantbook.Rule, error) {
	found, err := c.load(project)
	return found.restrictions, err
}

// Unaccepted returns the team's allows, confined to the project, that the grants do not hold yet.
func (c *Cache) Unaccepted(project string, grants []grantbook.Grant) ([]grantbook.Rule, error) {
	found, err := c.load(project)
	if err != nil || len(found.allows) == 0 {
		return nil, err
	}
	held := rule.Set{}
	for _, grant := range grants {
		held.Add(rule.Rule(grant.Rule))
	}
	var missing []grantbook.Rule
	for _, allow := range found.allows {
		allow.Project = project
		hasExpired := !allow.Expires.IsZero() && !allow.Expires.After(time.Now())
		if !hasExpired && held.Add(rule.Rule(allow)) {
			missing = append(missing, allow)
		}
	}
	return missing, nil
}

// Has reports whether a project has a team's file, be it readable or not.
func (c *Cache) Has(project string) bool {
	_, err := os.Lstat(Path(project))
	return filepath.IsAbs(project) && !isAbsent(err) && !c.isUsersOwn(project)
}

func (c *Cache) load(project string) (rules, error) {
	if !filepath.IsAbs(project) {
		return rules{}, nil // A supervisor's name for a project is no folder.
	}
	path := Path(project)
	info, err := os.Lstat(path)
	if isAbsent(err) {
		return rules{}, nil
	}
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = os.Stat(path)
	}
	last := c.lastReading(project)
	isUnchanged := err == nil && last != nil && isSameInfo(last.info, info)
	if isUnchanged && last.isFinal {
		return last.rules, last.err
	}
	if c.isUsersOwn(project) {
		return rules{}, nil
	}
	if err != nil {
		return rules{}, unusable(err)
	}

	next := &reading{info: info, firstSeen: time.Now()}
	if isUnchanged {
		next.firstSeen, next.isFinal = last.firstSeen, time.Since(last.firstSeen) > coarsestTick
	}
	if next.text, err = textfile.ReadRegular(path, maxBytes); err != nil {
		return rules{}, unusable(err)
	}
	if isUnchanged && bytes.Equal(next.text, last.text) {
		next.rules, next.err = last.rules, last.err
	} else if next.rules, err = parse(project, next.text); err != nil {
		next.err = unusable(err)
	}
	c.remember(project, next)
	return next.rules, next.err
}

func unusable(err error) error { return fmt.Errorf("the team's rules cannot be used: %w", err) }

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// isSameInfo compares all that the system tells. On Unix that includes the inode and the
// time of its last change, which "cp -p" cannot put back.
func isSameInfo(a, b fs.FileInfo) bool { return reflect.DeepEqual(a.Sys(), b.Sys()) }

// isUsersOwn reports whether the project's file is the user's own policy, whose settings and
// mistakes are no team's.
func (c *Cache) isUsersOwn(project string) bool {
	home, _ := os.UserHomeDir() // With no home, nothing is the same as "".
	path := Path(project)
	isInOwnFolder := c.ownPolicy != "" && isSameFile(filepath.Dir(path), filepath.Dir(c.ownPolicy))
	return isInOwnFolder || isSameFile(path, c.ownPolicy) || isSameFile(project, home)
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (c *Cache) lastReading(project string) *reading {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.readings[project]
}

func (c *Cache) remember(project string, r *reading) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.readings[project] == nil && len(c.readings) >= maxProjects {
		clear(c.readings)
	}
	c.readings[project] = r
}
