package lang

import (
	"github.com/covary/covary/lang/acts"
	"github.com/covary/covary/lang/casa"
	"github.com/covary/covary/lang/ctwedge"
	"github.com/covary/covary/lang/dimacs"
	"github.com/covary/covary/lang/dpb"
	"github.com/covary/covary/lang/featureide"
	"github.com/covary/covary/lang/pict"
	"github.com/covary/covary/lang/sxfm"
	"github.com/covary/covary/lang/uvl"
)

// formats lists the readers in the order in which they are asked to recognise a
// file: those with the surest signs come first.
var formats = []format{
	{"featureide", 3, featureide.Detect, plain(featureide.Read)},
	{"sxfm", 16, sxfm.Detect, plain(sxfm.Read)},
	{"acts-xml", 11, acts.DetectXML, plain(acts.ReadXML)},
	{"ctwedge", 20, ctwedge.Detect, plain(ctwedge.Read)},
	{"casa", 1, casa.Detect, plain(casa.Read)},
	{"dimacs", 7, dimacs.Detect, plain(dimacs.Read)},
	{"uvl", 12, uvl.Detect, plain(uvl.Read)},
	{"dpb", 16, dpb.Detect, plain(dpb.Read)},
	{"acts", 16, acts.Detect, plain(acts.Read)},
	{"pict", 16, pict.Detect, readPICT},
}
