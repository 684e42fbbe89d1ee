// Prints a JSON line for each use of a name that Go's type checker traces to a definition in the module.
package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	files    = token.NewFileSet()
	standard = importer.ForCompiler(files, "source", nil)
	checked  = map[string]*types.Package{}
	module   string
	out      = json.NewEncoder(os.Stdout)
)

// It has the module's own packages and the standard library. Other libraries stay unknown.
type ownImporter struct{}

func (ownImporter) Import(path string) (*types.Package, error) {
	if path == module || strings.HasPrefix(path, module+"/") {
		if _, known := checked[path]; !known {
			folder := "." + strings.TrimPrefix(path, module)
			found, _ := build.ImportDir(folder, 0)
			checked[path] = nil
			checked[path] = check(path, folder, append(found.GoFiles, found.CgoFiles...), nil)
		}
		if checked[path] != nil {
			return checked[path], nil
		}
	} else if !strings.Contains(strings.Split(path, "/")[0], ".") {
		return standard.Import(path)
	}
	return nil, errors.New("not in the module")
}

func check(path, folder string, names []string, info *types.Info) *types.Package {
	var trees []*ast.File
	for _, name := range names {
		if tree, err := parser.ParseFile(files, filepath.Join(folder, name), nil, 0); err == nil {
			trees = append(trees, tree)
			out.Encode([]string{filepath.Join(folder, name)})
		}
	}
	config := types.Config{Importer: ownImporter{}, FakeImportC: true, Error: func(error) {}}
	result, _ := config.Check(path, files, trees, info)
	return result
}

func printUses(path, folder string, names []string) {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	check(path, folder, names, info)
	for name, object := range info.Uses {
		use, home := files.Position(name.Pos()), files.Position(object.Pos())
		if home.IsValid() && !filepath.IsAbs(home.Filename) {
			field, isVariable := object.(*types.Var)
			out.Encode([]any{home.Filename, home.Line, object.Name(), isVariable && field.IsField(), use.Filename, use.Line})
		}
	}
}

func main() {
	manifest, _ := os.ReadFile("go.mod")
	module = string(regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)[1])
	filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		if folder != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata" || entry.Name() == "vendor") {
			return fs.SkipDir
		}
		found, _ := build.ImportDir(folder, 0)
		path := filepath.Join(module, folder)
		printUses(path, folder, append(append(found.GoFiles, found.CgoFiles...), found.TestGoFiles...))
		printUses(path+"_test", folder, found.XTestGoFiles)
		return nil
	})
}
