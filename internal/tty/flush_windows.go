package tty

import "syscall"

var flushConsole = syscall.NewLazyDLL("kernel32.dll").NewProc("FlushConsoleInputBuffer")

func flush(handle uintptr) { _, _, _ = flushConsole.Call(handle) }
