package featurefile

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Folder is where features are saved. It is not safe for concurrent use.
type Folder struct {
	dir   string
	holds map[string]string // the path of each feature, by digest
}

var idDigest = regexp.MustCompile(`@id:\S*?([0-9a-f]{12})\s`)

// OpenFolder notes the features in dir and below it, by their ids, so that one that
// was renamed or moved is still known. The folder is made by the first Save.
func OpenFolder(dir string) (*Folder, error) {
	f := &Folder{dir: dir, holds: map[string]string{}}
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err == nil && !info.IsDir() {
		return nil, errors.New(dir + " is not a folder")
	}
	files := os.DirFS(dir)
	return f, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.EqualFold(filepath.Ext(name), ".feature") {
			return err
		}
		text, err := fs.ReadFile(files, name)
		for _, match := range idDigest.FindAllSubmatch(text, -1) {
			f.holds[string(match[1])] = filepath.Join(dir, name)
		}
		return err
	})
}

// Save writes a feature unless the folder holds it, edited or not, and returns
// its path. It never changes a file that exists.
func (f *Folder) Save(feature *Feature) (path string, created bool, err error) {
	path = f.holds[feature.Digest]
	if path != "" {
		return path, false, nil
	}
	if err := os.MkdirAll(f.dir, 0o755); err != nil {
		return "", false, err
	}
	// The feature goes last, so that it is never there without its side files.
	sides := slices.DeleteFunc(slices.Sorted(maps.Keys(feature.Files)), func(name string) bool { return name == feature.Name })
	for _, name := range append(sides, feature.Name) {
		path = filepath.Join(f.dir, name)
		created, err = create(path, feature.Files[name])
		if err != nil {
			return "", false, err
		}
	}
	f.holds[feature.Digest] = path
	return path, created, nil
}

// create writes a new file whole, or leaves none.
func create(path, text string) (bool, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Close())
	if err != nil {
		return false, errors.Join(err, os.Remove(path))
	}
	return true, nil
}
