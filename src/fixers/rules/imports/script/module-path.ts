import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { resolveFrame } from '../../../../context/paths/resolve-frame';
import { findProjectFile } from '../../../../files/read';
import type { ImportStatement } from '../../../../languages/imports';
import { holdsLine } from '../../../../languages/nodes';
import { flatMapAsync } from '../../../../system/lists';
import { edit, replace } from '../../edits';
import { answer, type Option } from '../../options';
import { readMessage, type FileEdit, type ProjectInput, type ProjectRule } from '../../rule';
import { withFilesMentioning } from '../sites';
import type { ImportTarget } from '../target';
import { targetsOf } from './module-targets';
import { isNativeModule, isScript, isTypeScript, specifierFor } from './modules';

const messages = [
  /(?:Cannot find (?:module|package)|Directory import) '(?<module>[^']+)'.*? imported from '?(?<importer>[^\n']+)/,
  /Cannot find module '(?<module>[^']+)'\nRequire stack:\n- (?<importer>.+)/,
  /Cannot find module '(?<module>[^']+)' from '(?<importer>[^']+)'/,
  /Failed to resolve import "(?<module>[^"]+)" from "(?<importer>[^"]+)"/,
  /(?:Cannot find module|Can't resolve|No such built-in module:|Failed to load url|Could not resolve) ['"]?(?<module>[^'"\s]+)/,
  /(?<ending>Relative import paths need explicit file extensions|An import path can only end with)/,
];
const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier);
const pathOf = (file: SourceFile, specifier: string): string =>
  path.posix.join(path.posix.dirname(file.path), specifier);

/** A module that is misspelt, moved or renamed, or whose path lacks its ending, its `./` or its right letter case. */
export const scriptModulePath: ProjectRule = async (input) => {
  const { failure, codebase, line } = input;
  const { module, importer, ending } = failure.language === 'javascript' ? readMessage(failure, messages) : {};
  if (module === undefined && ending === undefined) return undefined;
  const file = await importerOf(input, importer, module);
  const statements = file && isScript(file) ? file.importStatements : [];
  const printed = module?.replaceAll('\\', '/').replace(/\/$/, '') ?? '';
  const isMeant = ({ source: { text }, lines }: ImportStatement): boolean => {
    if (module === undefined) return holdsLine(lines, line ?? 0);
    const whole = file && isRelative(text) ? `/${pathOf(file, text).replace(/^(?:\.\.\/)+|\/$/g, '')}` : undefined;
    return text === module || (whole ? printed.endsWith(whole) : text.startsWith(`${module}/`));
  };
  const statement = statements.find(isMeant);
  if (!file || !statement) return undefined;
  const written = statement.source.text;
  // Node found no file at this very path, so it needs the full name even where a bundler is about.
  const isNative = !isTypeScript(file) && statement.kind !== 'require' && failure.message.includes(' imported from ');
  const needsEnding = isNative || ending?.startsWith('Relative');
  const style = needsEnding ? '.js' : ending?.startsWith('An') ? '' : written;
  const options = await flatMapAsync(await targetsOf(codebase, file, statement), async (target): Promise<Option[]> => {
    const meant = await nameOf(codebase, file, target, style);
    const edits = async (): Promise<FileEdit[]> => [
      ...(await correctAll(codebase, file, written, target, style)),
      ...(needsEnding ? await addEndings(codebase, file) : []),
    ];
    const reason =
      meant.startsWith(written) && isRelative(written)
        ? `an ES module must give the file's full name, \`${meant}\``
        : `the module is \`${meant}\``;
    return meant === written ? [] : [{ label: `Import \`${meant}\``, reason, sure: target.sure, edits }];
  });
  return answer(`${file.path} imports \`${written}\`, which cannot be found`, options);
};

/** Node's message for an ES module has no frame, but names the importer. */
async function importerOf(
  { failure, codebase, file }: ProjectInput,
  printed?: string,
  module?: string,
): Promise<SourceFile | undefined> {
  if (printed === undefined) return file ?? (await codebase.mentioning(module ?? '', 'index.js'))[0];
  const frame = { file: printed.trim(), line: 1, library: false };
  const [place, another] = (await resolveFrame(frame, failure, { projects: [codebase.project] })).places;
  return place && !another ? codebase.open(place.path) : file;
}

async function nameOf(codebase: Codebase, file: SourceFile, target: ImportTarget, like: string): Promise<string> {
  return 'module' in target ? target.module : specifierFor(codebase, file, target.path, like);
}

/** Corrects every import that names the same missing module. */
async function correctAll(
  codebase: Codebase,
  failing: SourceFile,
  written: string,
  target: ImportTarget,
  like: string,
): Promise<FileEdit[]> {
  const keyOf = (file: SourceFile, text: string): string =>
    (isRelative(text) ? pathOf(file, text) : text).replace(/\.[jt]sx?$/, '');
  const key = keyOf(failing, written);
  const edits: FileEdit[] = [];
  for (const file of await withFilesMentioning(codebase, failing, path.posix.basename(key))) {
    for (const { source } of file.importStatements) {
      if (keyOf(file, source.text) !== key) continue;
      const isFailing = file === failing && source.text === written;
      const isSound = 'path' in target && (await codebase.resolve(file, source.text)).includes(target.path);
      if (!isFailing && isSound && isRelative(written)) continue;
      edits.push(edit(file, replace(source, await nameOf(codebase, file, target, isFailing ? like : source.text))));
    }
  }
  return edits;
}

/** Gives every relative import of the project's ES modules the full name that Node needs. */
async function addEndings(codebase: Codebase, failing: SourceFile): Promise<FileEdit[]> {
  const lacksEnding = /(?:from|import)\s*\(?['"]\.\.?\/[^'"]*(?<!\.[cm]?js|\.json)['"]/;
  const edits: FileEdit[] = [];
  for (const file of await withFilesMentioning(codebase, failing, './', lacksEnding)) {
    const isStrict = isTypeScript(failing)
      ? isTypeScript(file) && (await specifierFor(codebase, file, 'a.ts', '')).endsWith('.js')
      : await isNativeModule(codebase, file);
    for (const { source, kind } of file === failing || isStrict ? file.importStatements : []) {
      if (kind === 'require' || !isRelative(source.text) || /\.[cm]?js$/.test(source.text)) continue;
      if (await findProjectFile(codebase.project, pathOf(file, source.text))) continue;
      const [target] = await codebase.resolve(file, source.text);
      if (target) edits.push(edit(file, replace(source, await specifierFor(codebase, file, target, '.js'))));
    }
  }
  return edits;
}
