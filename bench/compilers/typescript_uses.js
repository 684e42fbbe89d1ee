// Prints a JSON line for each use of a name that TypeScript's checker traces to a definition in the repository.
const path = require("path");
const ts = require("typescript");

const sources = ts.sys.readDirectory(process.cwd(), [".ts", ".tsx"], ["**/node_modules", "**/dist"]);
const relative = (file) => path.relative(".", file.fileName);
const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
const print = (row) => process.stdout.write(JSON.stringify(row) + "\n");
const isImport = (node) => ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isJsxClosingElement(node);

function symbolsAt(checker, name) {
  const parent = name.parent;
  const property = (type) => type && checker.getNonNullableType(type).getProperty(name.text);
  if (ts.isShorthandPropertyAssignment(parent) && parent.name === name) {
    return [checker.getShorthandAssignmentValueSymbol(parent), property(checker.getContextualType(parent.parent))];
  }
  if ((ts.isPropertyAssignment(parent) || ts.isJsxAttribute(parent)) && parent.name === name) {
    return [property(checker.getContextualType(parent.parent))];
  }
  if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) && (parent.propertyName ?? parent.name) === name) {
    return [property(checker.getTypeAtLocation(parent.parent))];
  }
  return [checker.getSymbolAtLocation(name)];
}

function printUses(checker, file, node) {
  if (isImport(node)) return;
  for (let symbol of ts.isIdentifier(node) || ts.isPrivateIdentifier(node) ? symbolsAt(checker, node) : []) {
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const homes = (symbol?.declarations ?? []).filter((home) => home.name?.text);
    for (const home of homes.some((each) => each.name === node) ? [] : homes) {
      const isField = ts.isPropertySignature(home) || ts.isPropertyDeclaration(home) || ts.isEnumMember(home);
      const where = relative(home.getSourceFile());
      if (!where.startsWith("..")) print([where, lineOf(home.name), home.name.text, isField, relative(file), lineOf(node)]);
    }
  }
  ts.forEachChild(node, (inner) => printUses(checker, file, inner));
}

// Each file is checked under the nearest tsconfig.json.
const projects = new Map();
for (const source of sources) {
  const config = ts.findConfigFile(path.dirname(source), ts.sys.fileExists);
  projects.set(config, [...(projects.get(config) ?? []), source]);
}
for (const [config, files] of projects) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const options = (config && ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options) || { jsx: ts.JsxEmit.Preserve };
  const program = ts.createProgram(files, options);
  for (const file of files.map(program.getSourceFile)) {
    print([relative(file)]);
    printUses(program.getTypeChecker(), file, file);
  }
}
