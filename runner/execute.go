package runner

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/covary/covary/locate"
	"github.com/covary/covary/model"
)

// digest is short enough for a file name, and long enough for any number of tests.
func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// testFile names a test's log or profile by its values, so the name is the same in every run.
func testFile(logs string, row model.Row, extension string) string {
	return filepath.Join(logs, digest([]byte(row.Key()))+extension)
}

// profile is absolute, since a test may change its folder.
func (r *run) profile(row model.Row) string {
	if !r.command.profiles {
		return ""
	}
	path := testFile(r.logs, row, ".profile")
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// execute runs a test, and again while it fails and retries are left.
func (r *run) execute(ctx context.Context, row model.Row) (Record, error) {
	record := Record{Row: row, Log: testFile(r.logs, row, ".log")}
	log, err := os.Create(record.Log)
	if err != nil {
		return record, err
	}
	defer log.Close()
	started := time.Now()
	for try := 0; try <= r.Retries; try++ {
		if try > 0 {
			fmt.Fprintf(log, "\ncovary: attempt %d failed; trying again\n", try)
		}
		failure, err := r.attempt(ctx, row, log)
		if err != nil {
			return record, err
		}
		if failure == "" {
			if try > 0 {
				record.Result, record.Detail = locate.Flaky, fmt.Sprintf("%s, then passed at attempt %d", record.Detail, try+1)
			}
			break
		}
		record.Result, record.Detail = locate.Fail, failure
	}
	record.Duration = time.Since(started)
	return record, nil
}

// attempt returns how a test failed, or "". An error means that it has no result.
func (r *run) attempt(ctx context.Context, row model.Row, log *os.File) (failure string, err error) {
	limited := ctx
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	profile := r.profile(row)
	if profile != "" {
		if err := os.Remove(profile); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	values, err := r.command.values(row)
	if err != nil {
		return "", err
	}
	args := r.command.arguments(values, profile)
	cmd := exec.CommandContext(limited, args[0], args[1:]...)
	// The output goes straight to a file: a pipe would keep us waiting for whatever the test leaves running.
	cmd.Env, cmd.Stdout, cmd.Stderr = r.command.environment(r.environment, values), log, log
	err = runGroup(cmd)
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return "", nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return fmt.Sprint("timed out after ", r.Timeout), nil
	case cmd.ProcessState != nil:
		return cmd.ProcessState.String(), nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return "", model.Errorf(model.Pos{}, "cannot start %s: %v", args[0], err)
}
