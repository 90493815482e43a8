import path from 'node:path';
import { listFiles } from '../../../files/listing';
import { namesIn, statOrNothing } from '../../../files/read';
import type { RunChanges } from '../../../run/copy-run';
import { recipeEnvironment } from '../../../system/environment';
import { pathWithin } from '../../../system/project';
import type { Recipe } from '../../../system/recipe';
import { escapeRegExp } from '../../../system/text';
import { isTypoFor } from '../imports/likeness';
import { readMissing } from '../paths/missing';
import { nameSet } from '../spelling/vocabulary';
import { commandText, type Advice, type EnvironmentInput, type EnvironmentRule } from './rule';

const writes =
  /\b(?:write|append)(?:File|_text|_bytes)|WriteStream|['"][wax][bt+]*['"]|\bto_\w+\(|\bsave|\b(?:mkdir|chdir|remove|unlink|rename|rm(?:dir|tree)?|touch|copy\w*|move)(?:Sync)?\(|FileHandler|basicConfig/;
/** A value that was never filled in, text that was not trimmed or unquoted, or what only a shell or a browser reads. */
const misbuilt = /undefined|null|None|\[object|[{}<>*?$%"\p{Cc}]|^[\s~']|\s$|\s\/|\/\s|^\w{2,}:\/|(\.\w+)\1$/u;
const shellWords = nameSet('cd source export set unset alias exit dir cls copy del type ulimit activate');

/** A file that the program reads, or a program that it starts, is not there. A path that the code gets wrong is a bug instead. */
export const missingFile: EnvironmentRule = async (input) => {
  const { file, program } = input.failure.test === undefined ? readMissing(input.failure) : {};
  if (program !== undefined) return adviseOnProgram(input, program);
  const isMisbuilt = file === undefined || misbuilt.test(file) || (path.sep === '/' && file.includes('\\'));
  return isMisbuilt ? undefined : adviseOnFile(input, file);
};

async function adviseOnProgram(input: EnvironmentInput, program: string): Promise<Advice | undefined> {
  const { codebase, file, recipe } = input;
  // Python reports a missing working folder in the same words.
  const setsFolder = new RegExp(`cwd\\s*=\\s*(?:[^'"\\s]|['"]${escapeRegExp(program)})`);
  const isFolder = setsFolder.test(file?.lines[input.line - 1] ?? '');
  if (!/^[\w.+-]+$/.test(program) || shellWords.has(program) || isFolder) return undefined;
  const { PATH = '' } = recipe ? recipeEnvironment(recipe) : process.env;
  const installed = await Promise.all(PATH.split(path.delimiter).map(namesIn));
  const isMeant = (other: string): boolean =>
    [other, other.replace(/3$|\.\w+$/, '')].includes(program) || isTypoFor(program, other);
  const { files } = await listFiles(codebase.project);
  if (installed.flat().some(isMeant) || files.some((other) => path.posix.basename(other) === program)) return undefined;
  return {
    rootCause: `The program starts \`${program}\`, which is not on PATH.`,
    userAction: `Install \`${program}\`, or add its folder to PATH.`,
  };
}

async function adviseOnFile(input: EnvironmentInput, named: string): Promise<Advice | undefined> {
  const { codebase, file, line, recipe } = input;
  const { root } = codebase.project;
  const absolute = path.resolve(recipe?.cwd ?? root, named);
  const base = path.basename(named);
  const isWritten = file?.lines.some((text, index) => (index === line - 1 || text.includes(base)) && writes.test(text));
  if (!file || isWritten || (await statOrNothing(absolute))) return undefined;
  const isListed =
    !file.text.includes(base) && /\b(?:listdir|walk|scandir|iterdir|glob|readdir(?:Sync)?)\(/.test(file.text);
  if (isListed) return undefined;
  const wanted = pathWithin(root, absolute) ?? named;
  const { files } = await listFiles(codebase.project);

  const ending = `/${path.posix.normalize(named)}`;
  const [elsewhere, another] = path.isAbsolute(named) ? [] : files.filter((other) => `/${other}`.endsWith(ending));
  if (elsewhere !== undefined && another === undefined) {
    const folder = path.join(root, `/${elsewhere}`.slice(0, -ending.length));
    return {
      rootCause: `\`${named}\` is looked for in the working folder, but the file is ${elsewhere}.`,
      userAction: `Run the program from that file's folder, after \`${commandText('cd', folder)}\`, or have the code build the path from its own location.`,
      followed: recipe && (await runFrom(folder, recipe)),
    };
  }
  const template = files.find(
    (other) => other !== wanted && other.replace(/[._-](?:example|sample|template|dist|default)\b/, '') === wanted,
  );
  if (files.some((other) => other !== template && mayBeMeant(other, wanted))) return undefined;
  return {
    rootCause: `The program reads \`${wanted}\`, which does not exist.`,
    userAction: template
      ? `Make it from the project's template, with \`${commandText('cp', template, wanted)}\`, and fill it in.`
      : `Put the file at ${absolute}, or give the program the path of the one you mean.`,
  };
}

/** Whether a file or folder of the project differs from the wanted path by its folder, a separator, its extension or a typo. */
function mayBeMeant(other: string, wanted: string): boolean {
  const { base, name, ext } = path.posix.parse(wanted);
  const parts = path.posix.parse(other);
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  if (letters(wanted).endsWith(letters(other)) || letters(parts.base) === letters(base)) return true;
  if (ext === '') return parts.name === name || parts.dir.split('/').some((folder) => isTypoFor(name, folder));
  const isSameKind = parts.ext.slice(0, 2) === ext.slice(0, 2) && parts.ext.at(-1) === ext.at(-1);
  return parts.name === base || (isSameKind && isTypoFor(name, parts.name));
}

/** The same command from another folder. Its words that name files must still find them. */
async function runFrom(folder: string, { command, cwd }: Recipe): Promise<RunChanges | undefined> {
  if (command.kind !== 'argv') return undefined;
  const moved = async (word: string): Promise<string> =>
    /[./]/.test(word) && (await statOrNothing(path.resolve(cwd, word))) ? path.resolve(cwd, word) : word;
  return { cwd: folder, command: { kind: 'argv', argv: await Promise.all(command.argv.map(moved)) } };
}
