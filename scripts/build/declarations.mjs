import path from 'node:path';
import ts from 'typescript';

/**
 * The declarations of src/index.ts and of the modules that they refer to, by their path under src/.
 * @param {string} root
 * @returns {Map<string, string>}
 */
export function libraryDeclarations(root) {
  const source = path.join(root, 'src');
  const { config } = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile);
  const options = {
    ...ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options,
    configFilePath: path.join(root, 'tsconfig.json'),
    noEmit: false,
    // Type errors are for `npm run check` to find.
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
  };
  const entry = path.join(source, 'index.ts');
  const program = ts.createProgram([entry], options);
  /** @type {Map<string, string>} */
  const declarations = new Map();
  const files = new Set([entry]);
  for (const file of files) {
    const { diagnostics } = program.emit(program.getSourceFile(file), (name, text) => {
      declarations.set(path.relative(source, name), text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles) {
        const imported = ts.resolveModuleName(fileName, file, options, ts.sys).resolvedModule;
        if (imported && !imported.isExternalLibraryImport) files.add(path.resolve(imported.resolvedFileName));
      }
    });
    if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  }
  return declarations;
}
