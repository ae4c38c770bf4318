package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
)

// MaxFileSize is the size of the largest grants or policy file, in bytes.
const MaxFileSize = 256 << 20

var errFileTooLarge = errors.New("the file is larger than 256 MiB")

// ReadGrants reads a grants file, and calls add for each grant. An error from add
// ends the reading.
//
// An error about the file's content is a *textfile.Error, which names the line.
// For a bad grant it holds a *rule.Problem.
func ReadGrants(r io.Reader, add func(*rule.Grant) error) error {
	ids, count := rule.IDSet{}, 0
	return eachValue(r, func(v textfile.Value) error {
		grant, offset, problem := decode(v.JSON, grantKeys)
		if problem == nil {
			problem = ids.Add(grant.Spec.ID)
		}
		if problem != nil {
			problem.Index = count
			return v.Fault(offset, problem)
		}
		count++
		if err := add(&grant.Spec); err != nil {
			return v.Fault(0, err)
		}
		return nil
	})
}

// eachValue visits the elements of the file's array, or its top-level values.
func eachValue(r io.Reader, visit func(textfile.Value) error) error {
	name := textfile.NameOf(r)
	data, err := readLimited(r, MaxFileSize)
	if errors.Is(err, errFileTooLarge) && name != "" {
		return fmt.Errorf("%s: %w", safe.Text(name), err)
	}
	if err != nil {
		return err
	}
	// Text grows when it is decoded from UTF-16, but to less than twice its size.
	values := textfile.NewReader(bytes.NewReader(data), name, 2*MaxFileSize)
	for {
		v, err := values.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(v); err != nil {
			return err
		}
	}
}

// readLimited reads a file whole, so that one that is too large is refused before
// any work is spent on it.
func readLimited(r io.Reader, limit int64) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > limit {
			return nil, errFileTooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, errFileTooLarge
	}
	return data, err
}
