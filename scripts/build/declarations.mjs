import { isBuiltin } from 'node:module';
import path from 'node:path';
import ts from 'typescript';

/**
 * One name at the top of a declaration file. `uses` are the names that it needs, from `module` or else its own file.
 * @typedef {{ name: string, text: string, uses: string[], module?: string }} Entry
 */

/**
 * @param {ts.Node} node
 * @returns {string[]}
 */
function identifiersIn(node) {
  return ts.isIdentifier(node) ? [node.text] : node.getChildren().flatMap(identifiersIn);
}

/**
 * @param {ts.Statement} statement
 * @returns {Entry[]}
 */
function entriesOf(statement) {
  if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement)) {
    const declarations = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement];
    const name = ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (declarations[0]))?.getText() ?? '';
    return [{ name, text: statement.getFullText().trim(), uses: identifiersIn(statement) }];
  }
  const specifier = statement.moduleSpecifier?.getText();
  const module = specifier?.slice(1, -1);
  const clause = ts.isImportDeclaration(statement) ? statement.importClause : statement.exportClause;
  const bindings = clause && ts.isImportClause(clause) ? clause.namedBindings : clause;
  if (!bindings || !('elements' in bindings)) {
    if (module?.startsWith('.')) throw new Error(`Name what is meant, for the library's types: ${statement.getText()}`);
    return identifiersIn(statement).map((name) => ({ name, text: statement.getText(), uses: [], module }));
  }
  const opening = statement.getText().split('{')[0];
  return bindings.elements.map((element) => ({
    name: element.name.text,
    text: `${opening}{ ${element.getText()} }${specifier ? ` from ${specifier}` : ''};`,
    uses: [(element.propertyName ?? element.name).text],
    module,
  }));
}

/**
 * The declarations of what src/index.ts exports, by their path under src/. The rest of each module is left out: it
 * would refer to packages that are bundled, and so not installed beside the library.
 * @param {string} root
 * @returns {Map<string, string>}
 */
export function libraryDeclarations(root) {
  const configFilePath = path.join(root, 'tsconfig.json');
  const { config } = ts.readConfigFile(configFilePath, ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  // Type errors are for `npm run check` to find.
  Object.assign(options, {
    configFilePath,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
  });
  const index = path.join(root, 'src', 'index.ts');
  const program = ts.createProgram([index], options);
  /** @type {Map<string, Entry[]>} */
  const entriesByFile = new Map();
  /** @type {Set<Entry>} */
  const kept = new Set();

  /** @type {(file: string) => Entry[]} */
  const entriesIn = (file) => {
    if (!entriesByFile.has(file)) {
      const { diagnostics } = program.emit(program.getSourceFile(file), (name, text) => {
        entriesByFile.set(
          file,
          ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true).statements.flatMap(entriesOf),
        );
      });
      if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
    }
    return entriesByFile.get(file) ?? [];
  };

  /** @type {(file: string, names?: string[]) => void} */
  const keep = (file, names) => {
    for (const entry of entriesIn(file)) {
      if (kept.has(entry) || (names && !names.includes(entry.name))) continue;
      kept.add(entry);
      if (entry.module) keepImported(file, entry.module, entry.uses);
      else keep(file, entry.uses);
      for (const { fileName } of entry.module ? [] : ts.preProcessFile(entry.text).importedFiles) {
        keepImported(file, fileName, entry.uses);
      }
    }
  };

  /** @type {(importer: string, module: string, names: string[]) => void} */
  const keepImported = (importer, module, names) => {
    if (isBuiltin(module)) return;
    const resolved = ts.resolveModuleName(module, importer, options, ts.sys).resolvedModule;
    if (!resolved || !module.startsWith('.')) {
      throw new Error(`The library's types reach "${module}" through ${importer}, and users do not have that package.`);
    }
    keep(path.resolve(resolved.resolvedFileName), names);
  };

  keep(index);
  return new Map(
    [...entriesByFile].map(([file, entries]) => [
      path.relative(path.dirname(index), file).replace(/\.ts$/, '.d.ts'),
      [...entries.filter((entry) => kept.has(entry)).map((entry) => entry.text), 'export {};\n'].join('\n'),
    ]),
  );
}
