package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// rival is a peer that is run here, not looked up in a table.
type rival struct {
	name string
	run  func(context.Context, *trial) figure
}

func (g *generation) rivals() []rival {
	var rivals []rival
	if g.acts != "" {
		rivals = append(rivals, rival{"acts", g.runACTS})
	}
	if g.pict != "" {
		rivals = append(rivals, rival{"pict", g.runPICT})
	}
	for _, flags := range g.also {
		rivals = append(rivals, rival{"covary " + flags, func(ctx context.Context, t *trial) figure {
			return g.generate(ctx, t, strings.Fields(flags)).figure
		}})
	}
	return rivals
}

func (g *generation) runACTS(ctx context.Context, t *trial) figure {
	suite := g.path("acts.csv")
	argv := []string{"java", fmt.Sprint("-Ddoi=", t.strength), "-Doutput=csv", "-jar", g.acts}
	if filepath.Ext(g.acts) != ".jar" {
		argv = append(argv[:3], "-cp", g.acts, "edu.uta.cse.fireeye.console.ActsConsoleManager")
	}
	os.Remove(suite) // ACTS exits with 0 when it fails, and only the missing file tells
	return g.runRival(ctx, suite, "", append(argv, t.path, suite))
}

func (g *generation) runPICT(ctx context.Context, t *trial) figure {
	model, suite := t.path, g.path("pict.tsv")
	if filepath.Ext(model) != ".pict" {
		model = g.path("model.pict")
		if _, err := g.once(ctx, "", g.covary, "convert", t.path, "-o", model); err != nil {
			return figure{failure: "no model"}
		}
	}
	return g.runRival(ctx, suite, suite, []string{g.pict, model, fmt.Sprint("/o:", t.strength)})
}

func (g *generation) runRival(ctx context.Context, suite, stdout string, argv []string) (f figure) {
	var err error
	if f.cost, err = g.best(ctx, stdout, argv...); err == nil {
		f.rows, _, err = size(suite)
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), ":")
		if os.IsNotExist(err) {
			reason = "no suite"
		}
		return figure{failure: reason}
	}
	return f
}
