package lang_test

import "testing"

func FuzzDPB(f *testing.F) {
	fuzzFormat(f, "dpb", "t\n$a\n$b\nc\n#ok\n1 2.5 \"x y\"\n0 f($a, 'z')\n=str($b)\n+\n3\nbool($a)\n=str($b)\n#\n4\nrange($a)\n=str($b)\n[Function]\ndef f(a, b): return [a, b]")
}

func FuzzRichACTS(f *testing.F) {
	fuzzFormat(f, "acts",
		"a (int): 0..2 ; 9\nb: 1, f(a), range(a)\nc: bool(b)\nd (bool)\n[Condition]\nd: c\nb: a > 0\n[Substitution]\ne: f(d)\n[Function]\ndef f(a): return a or None",
		"[Component: a]\nx: 1, 2\n[Child]\nb: 0..*\nc (a): 0, 2 ; t-way\n[Constraint]\nb > 0 => x = 1\n[Component: b]")
}
