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
	{"featureide", featureide.Detect, plain(featureide.Read)},
	{"sxfm", sxfm.Detect, plain(sxfm.Read)},
	{"acts-xml", acts.DetectXML, plain(acts.ReadXML)},
	{"ctwedge", ctwedge.Detect, plain(ctwedge.Read)},
	{"casa", casa.Detect, plain(casa.Read)},
	{"dimacs", dimacs.Detect, plain(dimacs.Read)},
	{"uvl", uvl.Detect, plain(uvl.Read)},
	{"dpb", dpb.Detect, plain(dpb.Read)},
	{"acts", acts.Detect, plain(acts.Read)},
	{"pict", pict.Detect, readPICT},
}
