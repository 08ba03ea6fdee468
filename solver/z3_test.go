package solver

import (
	"errors"
	"strings"
	"testing"

	"github.com/covary/covary/internal/modeltest"
	"github.com/covary/covary/model"
)

// tooWide returns a model whose arithmetic no one would flatten: a²+b²+c² has this remainder on division by eight.
func tooWide(remainder int64) *model.Model {
	m, sum := &model.Model{}, model.Number(0)
	for p := range 3 {
		param := model.Param{Name: string(rune('a' + p)), Kind: model.Int}
		for v := range int64(200) {
			param.Values = append(param.Values, model.Value{Int: v})
		}
		m.Params = append(m.Params, param)
		sum = model.Call(model.OpAdd, sum, model.Call(model.OpMul, model.ValueOf(p), model.ValueOf(p)))
	}
	return m.With(
		model.Constraint{Expr: model.Call(model.OpNe, model.ValueOf(0), model.ValueOf(1))},
		model.Constraint{Expr: model.Call(model.OpEq, model.Call(model.OpMod, sum, model.Number(8)), model.Number(remainder))},
	)
}

func TestAutoAsksZ3WhatEvaluationCannotSettle(t *testing.T) {
	modeltest.NeedZ3(t)
	_, err := New(t.Context(), tooWide(7), Options{}) // no sum of three squares leaves seven
	if void, ok := errors.AsType[*model.VoidError](err); !ok || len(void.Conflict) != 1 || void.Conflict[0] != 1 {
		t.Fatalf("got %v", err)
	}
	t.Setenv("PATH", "")
	if _, err := New(t.Context(), tooWide(7), Options{}); err == nil || !strings.Contains(err.Error(), "install") {
		t.Errorf("without z3, got %v", err)
	}
	if o, err := New(t.Context(), tooWide(1), Options{}); err != nil || o.Calls() > 0 {
		t.Errorf("an easy question needed a solver: %v", err)
	}
}
