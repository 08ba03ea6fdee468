package runner

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/windows"
)

// runGroup runs a command in a job object, all of which ends when its context does.
func runGroup(cmd *exec.Cmd) error {
	// Windows hands a batch file's arguments to cmd.exe, which would interpret them.
	unsafe := func(arg string) bool { return strings.ContainsAny(arg, "\"%!^&|<>()\r\n") }
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); (ext == ".bat" || ext == ".cmd") && slices.ContainsFunc(cmd.Args[1:], unsafe) {
		return errors.New("an argument is not safe for a batch file; read the values from the environment instead")
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job)
	cmd.Cancel = func() error {
		windows.TerminateJobObject(job, 1)
		return cmd.Process.Kill()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// This fails only for a process that has already ended.
	if process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(cmd.Process.Pid)); err == nil {
		windows.AssignProcessToJobObject(job, process)
		windows.CloseHandle(process)
	}
	return cmd.Wait()
}

// locked takes a lock that lasts while f is open, and reports whether another process has it.
func locked(f *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return errors.Is(windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, new(windows.Overlapped)), windows.ERROR_LOCK_VIOLATION)
}
