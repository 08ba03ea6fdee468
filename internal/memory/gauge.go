package memory

// Gauge watches a need that grows bit by bit. The zero value is ready.
type Gauge struct{ used, cleared float64 }

// Add counts more bytes. It is Check for their total, but asks the system only now and then.
func (g *Gauge) Add(bytes float64, advice string) error {
	if g.used += bytes; g.used <= g.cleared {
		return nil
	}
	if err := Check(g.used, advice); err != nil {
		return err
	}
	g.cleared = max(g.used+g.used/16, surelyThere)
	return nil
}
