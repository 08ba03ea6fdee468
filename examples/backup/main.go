// Backup writes some records through the chosen layers, reads them back, and
// exits with status 1 if they differ. It has a bug, which shows only when two
// of its options meet. From the project's root:
//
//	go build -o backup ./examples/backup
//	covary run examples/backup/model.txt -o results.csv -- ./backup -records={records} \
//		-newline={newline} -compress={compress} -armor={armor} -encrypt={encrypt} -buffer={buffer}
package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/aes"
	"crypto/cipher"
	"encoding/ascii85"
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"log"
	"slices"
)

var (
	records  = flag.Int("records", 1, "how many records to write")
	newline  = flag.String("newline", "lf", "lf or crlf")
	compress = flag.Bool("compress", false, "compress with gzip")
	armor    = flag.String("armor", "none", "none, base64 or ascii85")
	encrypt  = flag.Bool("encrypt", false, "encrypt with a demonstration key")
	buffer   = flag.Bool("buffer", false, "gather small writes")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	var want []byte
	for i := range *records {
		want = fmt.Appendf(want, "record %d%s", i, map[string]string{"lf": "\n", "crlf": "\r\n"}[*newline])
	}
	var file bytes.Buffer
	if err := save(&file, want); err != nil {
		log.Fatal("save: ", err)
	}
	got, err := restore(&file)
	if err != nil {
		log.Fatal("restore: ", err)
	}
	if !bytes.Equal(got, want) {
		log.Fatalf("saved %d bytes and restored %d", len(want), len(got))
	}
}

func save(w io.Writer, data []byte) error {
	var finish []func() error // from the file outwards
	switch *armor {
	case "base64":
		encoder := base64.NewEncoder(base64.StdEncoding, w)
		w, finish = encoder, append(finish, encoder.Close)
	case "ascii85":
		encoder := ascii85.NewEncoder(w)
		w, finish = encoder, append(finish, encoder.Close)
	}
	if *encrypt {
		w = cipher.StreamWriter{S: keystream(), W: w}
	}
	var buffered *bufio.Writer
	if *buffer {
		buffered = bufio.NewWriter(w)
		w = buffered
	}
	if *compress {
		compressor := gzip.NewWriter(w)
		w, finish = compressor, append(finish, compressor.Close)
	}
	if buffered != nil {
		finish = append(finish, buffered.Flush)
	}
	if _, err := w.Write(data); err != nil {
		return err
	}
	for _, step := range slices.Backward(finish) {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func restore(r io.Reader) ([]byte, error) {
	switch *armor {
	case "base64":
		r = base64.NewDecoder(base64.StdEncoding, r)
	case "ascii85":
		r = ascii85.NewDecoder(r)
	}
	if *encrypt {
		r = cipher.StreamReader{S: keystream(), R: r}
	}
	if *compress {
		var err error
		if r, err = gzip.NewReader(r); err != nil {
			return nil, err
		}
	}
	return io.ReadAll(r)
}

// keystream has a key of zeros, and protects nothing.
func keystream() cipher.Stream {
	block, err := aes.NewCipher(make([]byte, 16))
	if err != nil {
		log.Fatal(err)
	}
	return cipher.NewCTR(block, make([]byte, aes.BlockSize))
}
