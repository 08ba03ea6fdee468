// Package count counts the valid rows of a model exactly.
//
// It decides one variable at a time, splits what is left into components that
// share no clause, and remembers each component's count (Sang et al.; Thurley).
// The order of decisions comes from a tree decomposition, so that components
// fall apart early (Korhonen and Järvisalo).
package count

import (
	"context"
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/covary/covary/flatten"
)

// maxCacheBytes bounds the memory of remembered counts; past it they are forgotten.
const maxCacheBytes = 1 << 29

// maxStacked bounds the variables that the open decisions hold together; past it the count is given up.
const maxStacked = 1 << 25

type counter struct {
	formula
	ctx    context.Context
	budget int64

	cache      map[string]*big.Int
	cacheBytes int
	components int // counted so far

	stamp    int64   // grows with each component found
	varSeen  []int64 // the stamp of the last component that held the variable
	listSeen []int64
	queue    []int32
	key      []byte

	// Stacks, which hold the components of each open decision.
	parts     []component
	vars, cut []int32
}

// component is a set of open variables and the clauses among them.
type component struct {
	vars []int32 // in the order of decision
	cut  []int32 // its long clauses that have lost a literal; its other clauses follow from vars
	size int
	ways int // its count, where that is plain; else zero
}

// solutions returns the number of assignments that satisfy cnf, or nil if that
// takes more than budget steps, of a few nanoseconds each.
func solutions(ctx context.Context, cnf *flatten.CNF, budget int64) (*big.Int, error) {
	c := &counter{ctx: ctx, budget: budget, cache: map[string]*big.Int{}}
	if !c.load(mergeEquals(cnf)) {
		return new(big.Int), nil
	}
	c.varSeen, c.listSeen = make([]int64, cnf.Vars+1), make([]int64, len(c.lists))
	n := c.product(c.order(budget / 2))
	if err := ctx.Err(); err != nil || c.steps > c.budget {
		return nil, err
	}
	return n, nil
}

// product counts the ways to set the open ones of these variables. Past the budget its result means nothing.
func (c *counter) product(vars []int32) *big.Int {
	parts, held, cut := len(c.parts), len(c.vars), len(c.cut)
	free := c.split(vars)
	n := big.NewInt(1)
	for i := parts; i < len(c.parts) && n.Sign() != 0; i++ {
		n.Mul(n, c.count(c.parts[i]))
	}
	c.parts, c.vars, c.cut = c.parts[:parts], c.vars[:held], c.cut[:cut]
	return n.Lsh(n, free)
}

// count returns a number that the caller must not change.
func (c *counter) count(part component) *big.Int {
	if c.components++; c.components&1023 == 0 && c.ctx.Err() != nil || len(c.vars) > maxStacked {
		c.budget = -1
	}
	if part.ways > 0 || c.steps > c.budget {
		return big.NewInt(int64(part.ways))
	}
	const lookUpSteps = 60
	c.steps += lookUpSteps
	c.encode(part)
	if n, known := c.cache[string(c.key)]; known {
		return n
	}
	key, n := string(c.key), new(big.Int)
	for _, l := range [...]flatten.Lit{flatten.Positive(int(part.vars[0])), flatten.Positive(int(part.vars[0])).Not()} {
		mark := len(c.trail)
		if c.assume(l) {
			n.Add(n, c.product(part.vars))
		}
		c.retract(mark)
	}
	const entryBytes = 100
	c.steps += 2 * lookUpSteps
	if c.cacheBytes += len(key) + n.BitLen()/8 + entryBytes; c.cacheBytes > maxCacheBytes {
		clear(c.cache)
		c.cacheBytes = 0
	}
	c.cache[key] = n
	return n
}

// encode writes the key of a component: equal keys mean equal formulas.
func (c *counter) encode(part component) {
	slices.Sort(part.cut)
	c.steps += int64(len(part.vars) + 8*len(part.cut))
	c.key = binary.AppendUvarint(c.key[:0], uint64(len(part.vars)))
	for _, list := range [...][]int32{part.vars, part.cut} {
		var last int32
		for _, x := range list {
			c.key, last = binary.AppendVarint(c.key, int64(x-last)), x
		}
	}
}

// split pushes the components of the open variables, and counts those that are in no clause.
func (c *counter) split(vars []int32) (free uint) {
	c.steps += int64(2 * len(vars))
	first, before := len(c.parts), c.stamp
	const alone = 1 // added to before, the stamp of variables that need no list
	c.stamp += alone
	for _, v := range vars {
		if !c.open(v) || c.varSeen[v] > before {
			continue
		}
		part := c.explore(v)
		if part.size == 1 {
			c.varSeen[v] = before + alone
			c.stamp--
			free++
			continue
		}
		held := len(c.vars)
		c.vars = slices.Grow(c.vars, part.size)[:held+part.size]
		part.vars = c.vars[held:held]
		c.parts = append(c.parts, part)
	}
	for _, v := range vars {
		if i := c.varSeen[v] - before - alone - 1; i >= 0 {
			part := &c.parts[first+int(i)]
			part.vars = append(part.vars, v)
		}
	}
	return free
}

// explore stamps all that an open variable is linked to.
func (c *counter) explore(from int32) component {
	c.stamp++
	stamp, seen, cut := c.stamp, c.varSeen, len(c.cut)
	queue := append(c.queue[:0], from)
	seen[from] = stamp
	var pairs, lists, at int
	var met [2]int32
	for ; at < len(queue); at++ {
		of := &c.of[queue[at]]
		c.steps += int64(2 + len(of.neighbours) + len(of.lists))
		for _, v := range of.neighbours {
			if !c.open(v) {
				continue
			}
			if pairs++; seen[v] != stamp {
				seen[v], queue = stamp, append(queue, v)
			}
		}
		for _, i := range of.lists {
			list := &c.lists[i]
			if list.holding > 0 || c.listSeen[i] == stamp || list.open < 2 {
				continue
			}
			c.listSeen[i], met[lists&1] = stamp, i
			lists++
			if !list.atMostOne && int(list.open) < len(list.lits) {
				c.cut = append(c.cut, i)
			}
			c.steps += int64(len(list.lits))
			for _, l := range list.lits {
				if v := int32(l.Var()); seen[v] != stamp && c.open(v) {
					seen[v], queue = stamp, append(queue, v)
				}
			}
		}
	}
	c.queue = queue
	part := component{cut: c.cut[cut:], size: len(queue)}
	if a, b := &c.lists[met[0]], &c.lists[met[1]]; pairs == 0 && lists == 1 && a.atMostOne {
		part.ways = part.size + 1
	} else if pairs == 0 && lists == 2 && a.atMostOne != b.atMostOne && a.twin == met[1] {
		part.ways = part.size
	}
	return part
}
