package home

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/rule/format"
	"github.com/grantbook/grantbook/internal/safe/atomicfile"
)

//go:embed policy.jsonc
var defaultPolicy []byte

// WriteDefaultPolicy gives the folder its policy file, unless it has one, and reports
// whether it did. Only the holder of the folder's lock may call it.
func (f Folder) WriteDefaultPolicy() (wrote bool, err error) {
	if Exists(f.Policy()) {
		return false, nil
	}
	err = atomicfile.Replace(f.Policy(), defaultPolicy)
	return err == nil, err
}

// ReplaceEarlierDefault puts the default policy in place of one that an earlier release
// wrote and nobody has edited, and reports whether it did. A symbolic link stays a link.
// Only the holder of the folder's lock may call it.
func (f Folder) ReplaceEarlierDefault() (replaced bool, err error) {
	// A file that cannot be read is reported when the folder is opened.
	if file, _ := ReadPolicyFile(f.Policy()); !isEarlierDefault(file.Text) {
		return false, nil
	}
	err = atomicfile.Replace(f.Policy(), defaultPolicy)
	return err == nil, err
}

// earlierDefaults are the SHA-256 sums of the default policies of earlier releases.
var earlierDefaults = []string{"953bbecd030fe9067b1e045811a3e471c9b4133eef64df1ad7407b037770a3cf"}

func isEarlierDefault(text []byte) bool {
	withNewlines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	return slices.Contains(earlierDefaults, fmt.Sprintf("%x", sha256.Sum256([]byte(withNewlines))))
}

// PolicyFile is the content of a policy file at one moment.
type PolicyFile struct {
	Path string
	Text []byte
	// isFoldersOwn is false for a file that the user named.
	isFoldersOwn bool
}

// Reread returns the file as it is now. If the folder's own is an earlier default, the
// text is today's default, whether or not a server has replaced the file yet.
func (f PolicyFile) Reread() (PolicyFile, error) {
	now, err := ReadPolicyFile(f.Path)
	now.isFoldersOwn = f.isFoldersOwn
	if f.isFoldersOwn && !bytes.Equal(now.Text, f.Text) && isEarlierDefault(now.Text) {
		now.Text = defaultPolicy
	}
	return now, err
}

// ReadPolicyFile reads a policy without parsing it.
func ReadPolicyFile(path string) (PolicyFile, error) {
	text, err := textfile.ReadRegular(path, format.MaxFileSize)
	return PolicyFile{Path: path, Text: text}, err
}

// Parse returns the policy. An error names the file and the line.
func (f PolicyFile) Parse() (*grantbook.PolicyOptions, error) {
	// Such a file would be a policy with no denies, but is more likely a save that is slow or has failed.
	if textfile.IsBlank(f.Text) {
		return nil, fmt.Errorf(`%s is empty, or has only comments; write "[]" for a policy with no rules`, f.Path)
	}
	policy, err := grantbook.ReadPolicy(namedReader{bytes.NewReader(f.Text), f.Path})
	if err != nil {
		return nil, err
	}
	policy.Project = "" // A folder serves every project, so each agent's checkout names its own.
	return policy, nil
}

// namedReader has the Name that grantbook.ReadPolicy puts in its errors.
type namedReader struct {
	*bytes.Reader
	name string
}

func (r namedReader) Name() string { return r.name }
