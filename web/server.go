// Package web is the workbench: a page for the browser, and the local server behind it.
//
// The page owns the model's text and the results of tests, and sends them with
// each request. The server keeps only suites, which are too large for that. All
// work is done within a request, so it ends when the page goes away.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"io"
	"net"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/covary/covary/lang"
	"github.com/covary/covary/model"
	"github.com/covary/covary/report"
)

//go:embed static
var static embed.FS

// Options configures a Server. The zero value starts from an example, on any free port.
type Options struct {
	Path string // the model file to edit, if any
	From string // its format; when empty, the content decides
	Port int
}

// Server serves the workbench on the loopback address.
type Server struct {
	listener net.Listener
	port     string
	token    string
	file     *file // nil if none was given
	suites   shelf
	jobs     sync.Map // the context.CancelFunc of each running generation, by its name
}

// Listen opens the port. Requests wait until Serve is called.
func Listen(opts Options) (*Server, error) {
	s := &Server{token: rand.Text(), suites: shelf{room: shelfRoom()}}
	if opts.From != "" && !slices.Contains(lang.Formats(), strings.ToLower(opts.From)) {
		return nil, &model.Diagnostic{Message: "unknown model format " + strconv.Quote(opts.From), Hint: "the formats are " + strings.Join(lang.Formats(), ", ")}
	}
	if opts.Path != "" {
		s.file = &file{path: opts.Path, format: opts.From}
		if _, err := s.file.load(); err != nil {
			return nil, err
		}
	}
	var err error
	if s.listener, err = net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(opts.Port)); err != nil {
		return nil, &model.Diagnostic{Message: err.Error(), Hint: "choose another --port, or leave it out for any free one"}
	}
	_, s.port, _ = net.SplitHostPort(s.listener.Addr().String())
	return s, nil
}

// URL returns the address of the page. The token is in its fragment, which a browser never sends on.
func (s *Server) URL() string { return "http://127.0.0.1:" + s.port + "/#" + s.token }

// Serve answers requests until ctx ends, and then closes the port.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           s.guard(s.routes()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	err := server.Serve(s.listener)
	if s.file != nil {
		s.file.wait()
	}
	if err == http.ErrServerClosed {
		return nil
	}
	return err
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", serveAsset)
	mux.HandleFunc("GET /{name}", serveAsset)
	for name, handler := range map[string]http.Handler{
		"start":    answer(s.start),
		"decode":   answer(decode),
		"save":     answer(s.save),
		"convert":  answer(s.convert),
		"outline":  answer(s.outline),
		"params":   answer(s.params),
		"lint":     answer(s.lint),
		"report":   stream(s.report),
		"try":      answer(s.try),
		"explain":  stream(s.explain),
		"generate": stream(s.generate),
		"stop":     answer(s.stop),
		"import":   answer(s.importTests),
		"suite":    answer(s.describeSuite),
		"cells":    answer(s.cells),
		"test":     answer(s.nestedTest),
		"download": stream(s.download),
		"coverage": stream(s.coverage),
		"locate":   answer(s.locate),
	} {
		mux.Handle("POST /api/"+name, handler)
	}
	return mux
}

// guard keeps out other sites and other users of the machine. The check of Host
// defeats DNS rebinding. Only the page's own files, which hold no secret, need no token.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		origin := r.Header.Get("Origin")
		switch {
		case !s.isOwnHost(r.Host):
			refuse(w, http.StatusForbidden, "the workbench answers only at 127.0.0.1:"+s.port)
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, http.StatusForbidden, "the workbench answers only its own page")
		case r.Method != http.MethodGet && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1:
			refuse(w, http.StatusUnauthorized, "this address lacks the token of the running workbench; open the whole address that covary serve printed")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) isOwnHost(host string) bool {
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name, port = host, "80"
	}
	return port == s.port && (name == "127.0.0.1" || name == "localhost")
}

// serveAsset names the types itself, since the system's table may be wrong about scripts.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	name, content := r.PathValue("name"), ""
	switch name {
	case "report.css":
		content = report.CSS
	case "report.js":
		content = report.Script
	case "":
		name = "index.html"
		fallthrough
	default:
		data, err := static.ReadFile("static/" + name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		content = string(data)
	}
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	io.WriteString(w, content)
}
