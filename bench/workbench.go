package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

func init() { register(workbenchBenchmark) }

func workbenchBenchmark(h *harness) *cobra.Command {
	return &cobra.Command{
		Use:   "workbench MODEL...",
		Short: "Time the check that covary serve makes after each pause in typing",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			for _, path := range paths {
				took, err := h.timeCheck(cmd.Context(), path)
				if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%9.1f ms  %s\n", 1000*took.Seconds(), path)
			}
			return nil
		},
	}
}

// timeCheck returns the least time from the request to the end of its answer.
func (h *harness) timeCheck(ctx context.Context, path string) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, h.timeout)
	defer cancel()
	server := exec.CommandContext(ctx, h.covary, "serve", "--quiet", path)
	stdout, err := server.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := server.Start(); err != nil {
		return 0, err
	}
	defer func() { cancel(); server.Wait() }()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return 0, fmt.Errorf("covary serve printed no address: %w", err)
	}
	address, token, _ := strings.Cut(strings.TrimSpace(line), "#")
	post := func(name string, body []byte) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, "POST", address+"api/"+name, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if body, err = io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
			err = fmt.Errorf("%s", bytes.TrimSpace(body))
		}
		return body, err
	}
	var started struct{ File json.RawMessage }
	answer, err := post("start", []byte("{}"))
	if err == nil {
		err = json.Unmarshal(answer, &started)
	}
	best := time.Duration(math.MaxInt64)
	for run := 0; run < max(h.runs, 1) && err == nil; run++ {
		start := time.Now()
		_, err = post("lint", started.File)
		best = min(best, time.Since(start))
	}
	return best, err
}
