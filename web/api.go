package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/covary/covary"
	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

// nothing is the request or answer of a call that needs none.
type nothing struct{}

// answer makes a handler of a function from JSON to JSON.
func answer[In, Out any](do func(context.Context, In) (Out, error)) http.Handler {
	return stream(func(ctx context.Context, in In, w io.Writer) error {
		out, err := do(ctx, in)
		if err != nil {
			return err
		}
		return json.NewEncoder(w).Encode(out)
	})
}

// stream makes a handler of a function that takes JSON and writes its own answer.
func stream[In any](do func(context.Context, In, io.Writer) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := readBody(w, r)
		if _, tooLarge := errors.AsType[*covary.LimitError](err); tooLarge {
			refuse(w, http.StatusRequestEntityTooLarge, err.Error())
			return
		}
		var in In
		if err != nil || json.Unmarshal(body, &in) != nil {
			refuse(w, http.StatusBadRequest, "the request is not the JSON that this call takes")
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		out := &reply{ResponseWriter: w}
		switch err := do(r.Context(), in, out); {
		case err == nil:
		case out.begun:
			panic(http.ErrAbortHandler) // breaks the connection, so that half a download cannot pass for a whole one
		case errors.Is(err, errChanged):
			refuse(w, http.StatusConflict, err.Error())
		default:
			writeProblem(w, http.StatusUnprocessableEntity, problemOf(err))
		}
	})
}

// readBody reads a request to its end, since only then does the server notice a closed connection.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	const advice = "use the command line for this file"
	const copies = 4 // the body, its decoded text, and the reader's own
	tooLarge := model.Limitf(model.Pos{}, "the workbench takes at most %d MiB at once; %s", model.MaxRequestBytes>>20, advice)
	if r.ContentLength > model.MaxRequestBytes {
		return nil, tooLarge
	}
	if err := memory.Check(copies*float64(r.ContentLength), advice); err != nil {
		io.Copy(io.Discard, r.Body) // a browser reads no answer until it has sent everything
		return nil, err
	}
	body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, model.MaxRequestBytes))
	if _, cut := errors.AsType[*http.MaxBytesError](err); cut {
		return nil, tooLarge
	}
	return body.Bytes(), err
}

// reply knows whether it is too late to report an error.
type reply struct {
	http.ResponseWriter
	begun bool
}

func (r *reply) Write(p []byte) (int, error) {
	r.begun = true
	return r.ResponseWriter.Write(p)
}

func (r *reply) Flush() { http.NewResponseController(r.ResponseWriter).Flush() }

// problem is an error or a warning, as the page shows it.
type problem struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int32  `json:"line,omitempty"`
	Col     int32  `json:"col,omitempty"`
}

func problemOf(err error) problem {
	if d, ok := errors.AsType[*covary.Diagnostic](err); ok {
		return problem{d.Message, d.Hint, d.Pos.File, d.Pos.Line, d.Pos.Col}
	}
	if limit, ok := errors.AsType[*covary.LimitError](err); ok {
		return problemOf(&covary.Diagnostic{Pos: limit.Pos, Message: limit.Message})
	}
	return problem{Message: err.Error()}
}

// problemsOf ends a long list with a count of the rest.
func problemsOf(warnings []covary.Diagnostic) []problem {
	const mostShown = 100
	problems := []problem{}
	for i := range warnings {
		if i == mostShown {
			return append(problems, problem{Message: fmt.Sprintf("and %d more", len(warnings)-i)})
		}
		problems = append(problems, problemOf(&warnings[i]))
	}
	return problems
}

func refuse(w http.ResponseWriter, status int, message string) {
	writeProblem(w, status, problem{Message: message})
}

func writeProblem(w http.ResponseWriter, status int, p problem) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(p)
}
