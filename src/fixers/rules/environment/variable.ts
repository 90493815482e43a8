import path from 'node:path';
import type { Failure } from '../../../failures/failure';
import { statOrNothing } from '../../../files/read';
import { recipeEnvironment } from '../../../system/environment';
import { describeCommand } from '../../../system/recipe';
import { wordPattern } from '../../../system/text';
import { readMessage } from '../rule';
import { findMisspelling } from '../spelling/misspelling';
import { nearbyFolders, type EnvironmentInput, type EnvironmentRule } from './rule';

const variable = String.raw`['"\x60$]?(?<name>[A-Z][A-Z\d_]{2,80})\b['"\x60]?`;
const words = String.raw`[Ee]nv(?:ironment)? [Vv]ar(?:iable)?`;
const absent = '(?:is |was )?(?:not set|unset|not defined|not found|missing|required|must be set)';
const statedPlainly = [
  `(?:[Mm]issing|[Ss]et the|[Uu]ndefined)(?: required)? ${words}:? ${variable}`,
  `(?:[Mm]issing(?: required)?|[Ss]et the) ${variable} ${words}`,
  `${words}:? ${variable} ${absent}`,
  `${variable} ${words} ${absent}`,
].map((source) => new RegExp(source));
const statedLoosely = [new RegExp(`${variable} ${absent}`), new RegExp(`[Mm]issing ${variable}`)];
const readsVariable = /(?:environ\[|environ\.get\(|[Gg]etenv\(|env::var\(|ENV\.fetch\(|process\.env[.[])\s*['"]?(\w+)/g;
const variablesRead = (code: string): string[] => [...code.matchAll(readsVariable)].flatMap(([, name]) => name ?? []);

export const unsetVariable: EnvironmentRule = async (input) => {
  const { failure, codebase, file, recipe } = input;
  // A failed assertion may only be quoting such a message.
  const name = /assert/i.test(failure.type ?? '') && failure.test !== undefined ? undefined : missingVariable(input);
  if (name === undefined) return undefined;
  const inCommand = (recipe && describeCommand(recipe.command).match(/\w+(?==)/g)) ?? [];
  const environment = Object.entries(recipe ? recipeEnvironment(recipe) : {});
  const set = [...inCommand, ...environment.flatMap(([key, value]) => (value ? key : []))];
  const text = file?.text ?? '';
  const isWrittenByCode = new RegExp(`${wordPattern(name).source}(?:['"]\\])?\\s*=(?!=)`, 'u');
  const writes = text
    .split('\n')
    .some((line) => /environ\[|process\.env/.test(line.split('=')[0] ?? '') && isWrittenByCode.test(line));
  const others = [...set, ...variablesRead(text)];
  const isMisspelt = others.some(
    (other) => (findMisspelling(name, other, new Set())?.kind ?? 'reversed') !== 'reversed',
  );
  if (set.includes(name) || writes || isMisspelt) return undefined;

  const files = nearbyFolders(input).map((folder) => statOrNothing(path.join(codebase.project.root, folder, '.env')));
  const hasEnvFile = (await Promise.all(files)).some((stats) => stats?.isFile());
  const hint = hasEnvFile ? ' If it is in your .env file, that file was not loaded before this line ran.' : '';
  const command = process.platform === 'win32' ? `$env:${name} = '…'` : `export ${name}=…`;
  return {
    rootCause: `The program needs the environment variable \`${name}\`, which is not set.`,
    userAction: `Set \`${name}\` in the terminal or launch configuration that runs it: \`${command}\`.${hint}`,
  };
};

function missingVariable({ failure, file, line }: EnvironmentInput): string | undefined {
  const printed = failure.frames.findLast((frame) => !frame.library)?.source;
  const code = (file?.lines[line - 1] ?? printed ?? '').slice(0, 1_000);
  const readHere = variablesRead(code);
  const { key } = readMessage(failure, [/^'(?<key>\w+)'$/, /^key not found: "(?<key>\w+)"/]);
  if (failure.type === 'KeyError' && key !== undefined)
    return isRaisedByEnviron(failure) || (readHere.includes(key) && !/environ\.get\(|getenv\(/.test(code))
      ? key
      : undefined;
  const { name: plain } = readMessage(failure, statedPlainly);
  if (plain !== undefined) return plain;
  const { name: loose } = readMessage(failure, statedLoosely);
  const readInFile = variablesRead(file?.text ?? '');
  if (loose !== undefined && failure.type !== 'ReferenceError' && readInFile.includes(loose)) return loose;
  const isAbsentInRust = failure.language === 'rust' && /\bNotPresent\b/.test(failure.message);
  return isAbsentInRust && readHere.length === 1 ? readHere[0] : usedAtOnce(failure, code);
}

/** The missing value is used at once, as in `process.env.HOSTS.split(',')` or `int(os.getenv('PORT'))`. */
function usedAtOnce(failure: Failure, code: string): string | undefined {
  const { member } = readMessage(failure, [
    /^Cannot read properties of undefined \(reading '(?<member>\w+)'\)/,
    /^'NoneType' object has no attribute '(?<member>\w+)'/,
  ]);
  const lookUp = String.raw`(?:process\.env\.|(?:getenv|environ\.get)\(['"])(\w+)(?:['"]\))?`;
  if (member !== undefined && code.split(`.${member}`).length === 2)
    return new RegExp(`${lookUp}\\.${member}\\b`).exec(code)?.[1];
  if (/^(?:int|float)\(\) argument must .*'NoneType'/.test(failure.message)) {
    return /\b(?:int|float)\((?:os\.)?(?:getenv|environ\.get)\(['"](\w+)['"]\)\)/.exec(code)?.[1];
  }
  return undefined;
}

function isRaisedByEnviron({ frames }: Failure): boolean {
  const raiser = frames.at(-1);
  return raiser?.function === '__getitem__' && /(?:<frozen os>|[\\/]os\.py)$/.test(raiser.file);
}
