package table

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/covary/covary/internal/text"
	"github.com/covary/covary/model"
)

// DefaultSessionGap is the pause that ends a user's session.
const DefaultSessionGap = 45 * time.Minute

// Sessions is the visits in an access log, in the order in which they began.
type Sessions struct {
	Sheet  *Sheet    // a row for each: session, client, start and requests
	Held   [][]int32 // for each, positions in Values, ascending
	Values []QueryValue
	Pages  []string
	Notes  []model.Diagnostic
}

// QueryValue is a value that a request gives to a parameter of a page.
type QueryValue struct {
	Page        int // in Pages
	Name, Value string
}

type visitor struct{ client, agent string }

type request struct {
	visitor
	at             time.Time
	method, target string
	pos            model.Pos
}

// Sessions reads the rest of an access log. A session is the requests of one client
// address and user agent, with no pause longer than gap; zero means DefaultSessionGap.
func (r *Reader) Sessions(ctx context.Context, gap time.Duration) (*Sessions, error) {
	if !r.log {
		return nil, model.Errorf(r.HeaderPos, "this is not an access log in the common or combined format")
	}
	s := &Sessions{Sheet: &Sheet{}}
	requests, err := r.requests(ctx, s)
	if err != nil {
		return nil, err
	}
	// A server logs a request when it ends, and joined logs come in any order.
	slices.SortStableFunc(requests, func(a, b *request) int { return a.at.Compare(b.at) })
	var visits [][]*request
	latest := map[visitor]int{}
	for _, req := range requests {
		v, known := latest[req.visitor]
		if !known || req.at.Sub(visits[v][len(visits[v])-1].at) > cmp.Or(gap, DefaultSessionGap) {
			v, visits = len(visits), append(visits, nil)
			latest[req.visitor] = v
		}
		visits[v] = append(visits[v], req)
	}
	s.Sheet.widen([]string{"session", "client", "start", "requests"})
	pages, values := map[string]int{}, map[QueryValue]int{}
	for i, visit := range visits {
		var held []int32
		lines := make([]string, len(visit))
		for j, req := range visit {
			lines[j] = req.method + " " + req.target
			path, query, _ := strings.Cut(req.target, "?")
			for field := range strings.FieldsFuncSeq(query, func(c rune) bool { return c == '&' }) {
				name, value, _ := strings.Cut(field, "=")
				page, _, _ := strings.Cut(path, ";") // servlets put the session's number there
				held = append(held, int32(intern(values, &s.Values, QueryValue{intern(pages, &s.Pages, page), unescaped(name), unescaped(value)})))
			}
		}
		slices.Sort(held)
		s.Held = append(s.Held, slices.Compact(held))
		s.Sheet.add(visit[0].pos, []string{strconv.Itoa(i + 1), visit[0].client, visit[0].at.Format(time.RFC3339), strings.Join(lines, " | ")})
	}
	return s, ctx.Err()
}

// requests notes in s the lines that hold none, such as a connection that timed out.
func (r *Reader) requests(ctx context.Context, s *Sessions) (requests []*request, err error) {
	var firstOdd model.Pos
	for odd := 0; ; {
		cells, err := r.Next()
		if err == io.EOF {
			if odd > 0 {
				s.Notes = append(s.Notes, *model.Errorf(firstOdd, "passed over %s with no request for a page, of which this is the first", text.Counted(odd, "line")))
			}
			return requests, nil
		} else if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		at, err := time.Parse(logTimeLayout, cells[logTime])
		if err != nil {
			return nil, r.Place(&model.Diagnostic{Message: "cannot read the time " + strconv.Quote(cells[logTime]), Hint: "it is written as in " + logTimeLayout}, logTime)
		}
		method, rest, _ := strings.Cut(cells[logRequest], " ")
		target, _, _ := strings.Cut(rest, " HTTP/")
		if !strings.Contains(target, "/") {
			odd, firstOdd = odd+1, cmp.Or(firstOdd, r.Pos())
			continue
		}
		if err := r.hold(3 * len(r.current.line)); err != nil { // the line, and its copies in a session
			return nil, err
		}
		requests = append(requests, &request{visitor{cells[logClient], cells[logAgent]}, at, method, target, r.Pos()})
	}
}

// intern returns the position of an item in a list, to which it is added if it is new.
func intern[T comparable](positions map[T]int, list *[]T, item T) int {
	at, known := positions[item]
	if !known {
		at, *list = len(*list), append(*list, item)
		positions[item] = at
	}
	return at
}

// unescaped leaves a malformed escape as it is.
func unescaped(written string) string {
	if plain, err := url.QueryUnescape(written); err == nil {
		return plain
	}
	return written
}
