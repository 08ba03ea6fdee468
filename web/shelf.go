package web

import (
	"crypto/rand"
	"errors"
	"slices"
	"sync"

	"github.com/covary/covary/internal/memory"
	"github.com/covary/covary/model"
)

var errGone = errors.New("the server no longer holds these tests; generate or import them again")

// shelf keeps the suites that were used last.
type shelf struct {
	room int // in bytes

	mu     sync.Mutex
	suites []*suite // the least recently used first
}

// shelfRoom is model.MaxHeldBytes, or less where that would leave too little for the collector and the next job.
func shelfRoom() int {
	const share = 8
	room := model.MaxHeldBytes
	for memory.Check(share*float64(room), "") != nil {
		room /= 2
	}
	return room
}

// put gives a suite its id. It must not change afterwards.
func (sh *shelf) put(s *suite) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	s.id = rand.Text()
	used := s.bytes()
	for i, older := range slices.Backward(sh.suites) {
		if used += older.bytes(); used > sh.room {
			sh.suites = slices.Delete(sh.suites, 0, i+1)
			break
		}
	}
	sh.suites = append(sh.suites, s)
}

func (sh *shelf) get(id string) (*suite, error) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	at := slices.IndexFunc(sh.suites, func(s *suite) bool { return s.id == id })
	if at < 0 {
		return nil, errGone
	}
	s := sh.suites[at]
	sh.suites = append(slices.Delete(sh.suites, at, at+1), s)
	return s, nil
}
