package tty

import "golang.org/x/sys/windows"

func flushInput(handle uintptr) {
	_ = windows.FlushConsoleInputBuffer(windows.Handle(handle))
}
