package textfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ReadRegular reads a file of at most limit bytes, which is a whole number of MiB. Anyone can
// write a project, so it refuses a pipe or a device, whose reading may never end.
func ReadRegular(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil {
		err = checkRegular(path, info, limit)
	}
	if err != nil {
		return nil, err
	}
	// The file may have become a pipe since it was looked at.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It is only read.
	if info, err = file.Stat(); err == nil {
		err = checkRegular(path, info, limit)
	}
	if err != nil {
		return nil, err
	}
	// The files of /proc say that they are empty, and some of them never end.
	text := make([]byte, info.Size())
	if _, err := io.ReadFull(file, text); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return text, nil
}

func checkRegular(path string, info fs.FileInfo, limit int64) error {
	switch {
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return fmt.Errorf("%s is larger than %d MiB", path, limit>>20)
	}
	return nil
}
