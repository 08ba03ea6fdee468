package uvl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/covary/covary/internal/witness"
	"github.com/covary/covary/model"
)

// pool is a set of String features that are compared with each other, and so
// draw on the same texts.
type pool struct {
	members  []*typedValue
	named    typedValue // the texts that the model lists for them or compares them with
	measured bool
}

func (r *reader) pools() []*pool {
	neighbours, literals := map[*typedValue][]*typedValue{}, map[*typedValue][]string{}
	for _, c := range r.comparisons {
		for _, sides := range [...][2]*term{{c.left, c.right}, {c.right, c.left}} {
			if own, other := sides[0], sides[1]; own.op == opText && other.op == opText {
				neighbours[own.typed] = append(neighbours[own.typed], other.typed)
			} else if own.op == opText {
				literals[own.typed] = append(literals[own.typed], other.text)
			}
		}
	}
	var pools []*pool
	pooled := map[*typedValue]bool{}
	for _, first := range r.typed {
		if first.owner.kind != textual || pooled[first] {
			continue
		}
		p := &pool{members: []*typedValue{first}, named: typedValue{positions: map[string]int{}}}
		pooled[first] = true
		for i := 0; i < len(p.members); i++ {
			v := p.members[i]
			p.measured = p.measured || v.measured
			for _, s := range slices.Concat(v.texts, literals[v]) {
				p.named.addText(s)
			}
			for _, w := range neighbours[v] {
				if !pooled[w] {
					pooled[w], p.members = true, append(p.members, w)
				}
			}
		}
		pools = append(pools, p)
	}
	return pools
}

// fill gives the unlisted members the named texts and, for each length that
// matters, enough others for all members to differ.
func (r *reader) fill(p *pool, samples []witness.Variable) error {
	const plain = "text"
	lengths := []int{len(plain)}
	if p.measured {
		lengths = nil
		for _, v := range p.members {
			for _, n := range slices.Concat(samples[v.index].Values, samples[v.index].Witnesses) {
				if !v.measured || v.listed || n.Sign() < 0 {
					continue
				}
				if !n.Num().IsInt64() || n.Num().Int64() > model.MaxTextLength {
					return model.Limitf(v.owner.pos, "the constraints on %q call for text of more than %d characters; list its values", v.owner.name, model.MaxTextLength)
				}
				lengths = append(lengths, int(n.Num().Int64()))
			}
		}
		slices.Sort(lengths)
		if lengths = slices.Compact(lengths); len(lengths) == 0 {
			lengths = []int{len(plain)}
		}
	}
	pos := p.members[0].owner.pos
	for _, length := range lengths {
		if err := r.expand(len(p.members)*(length/8+1), pos); err != nil {
			return err
		}
		// "text", "tex1", "tex2"...; "texttex" for seven characters.
		filler := strings.Repeat(plain, length/len(plain)+1)[:length]
		for n, wanted := 0, len(p.members); wanted > 0; n++ {
			suffix := strings.TrimPrefix(strconv.Itoa(n), "0")
			if len(suffix) > length {
				break
			}
			if p.named.addText(filler[:length-len(suffix)] + suffix) {
				wanted--
			}
		}
	}
	for _, v := range p.members {
		if v.listed {
			continue
		}
		if err := r.expand(len(p.named.texts), pos); err != nil {
			return err
		}
		v.texts, v.numbers, v.positions = p.named.texts, p.named.numbers, p.named.positions
	}
	return nil
}
