package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
)

// packer writes files as an archive of one kind.
type packer func(out io.Writer, files fs.FS) error

func (pack packer) write(archive, folder string) error {
	var packed bytes.Buffer
	err := pack(&packed, os.DirFS(folder))
	if err != nil {
		return err
	}
	return os.WriteFile(archive, packed.Bytes(), 0o600)
}

func packZip(out io.Writer, files fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func packTarGzip(out io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}
