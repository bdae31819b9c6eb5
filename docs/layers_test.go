package docs_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/wire/apis"
)

// sources parses every Go file that is not a test, by its path from the root.
func sources(t *testing.T) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			files[strings.TrimPrefix(filepath.ToSlash(path), "../")], err = parser.ParseFile(token.NewFileSet(), path, nil, 0)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// layers are the folders of architecture.md, from the bottom up.
var layers = [][]string{
	{"internal/base", "wire", "docs"},
	{"mockupstream", "translators"},
	{"internal/judging"},
	{"internal/playing"},
	{"internal/scenarios"},
	{"internal/running"},
	{"features", "corpus", "reports"},
	{"cmd", "bench", "examples", "internal/testing"},
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
	})
}

func TestNoLayerImportsOneAboveIt(t *testing.T) {
	for path, file := range sources(t) {
		if layerOf(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/toolcert/toolcert/")
			if ours && layerOf(imported) > layerOf(path) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}

// apiComparisons lists the places where a file asks which API or style it has.
func apiComparisons(file *ast.File) []string {
	var names []string
	for _, style := range apis.Styles() {
		names = append(names, regexp.QuoteMeta(string(style)))
	}
	alternatives := "(" + strings.Join(names, "|") + ")"
	namesAPI := regexp.MustCompile(`^wire\.Style[A-Z]\w*$|^` + alternatives + `\.API\b|^"` + alternatives + `"$`)
	var found []string
	check := func(operands ...ast.Expr) {
		for _, operand := range operands {
			if text := types.ExprString(operand); namesAPI.MatchString(text) {
				found = append(found, text)
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if node.Op == token.EQL || node.Op == token.NEQ {
				check(node.X, node.Y)
			}
		case *ast.CaseClause:
			check(node.List...)
		case *ast.KeyValueExpr:
			check(node.Key)
		}
		return true
	})
	return found
}

func TestOnlyAnAPIsPackageAsksWhichAPIItIs(t *testing.T) {
	for path, file := range sources(t) {
		// The reference has a writer for each style. LiteLLM's log has a call type of its own named "responses".
		if strings.HasPrefix(path, "wire/") || strings.HasPrefix(path, "translators/reference/") || path == "corpus/logs/litellm.go" {
			continue
		}
		if found := apiComparisons(file); found != nil {
			t.Errorf("%s compares with %v: ask the API for a trait", path, found)
		}
	}
}

func TestEachFormOfComparisonIsSeen(t *testing.T) {
	for _, statement := range []string{
		`if api == chat.API {}`, `if api.Name() != ` + strconv.Quote("chat") + ` {}`,
		`switch style { case wire.StyleResponsesFlat: }`, `_ = map[wire.Style]int{wire.StyleChat: 1}`,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p\nfunc f() {"+statement+"}", 0)
		if err != nil || len(apiComparisons(file)) != 1 {
			t.Errorf("%s goes unseen (%v)", statement, err)
		}
	}
}
