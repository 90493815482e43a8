import path from 'node:path';
import type { Failure } from '../../../failures/failure';
import { foldersAbove, statOrNothing } from '../../../files/read';
import type { CallSite } from '../code/calls';
import { readMessage, type RuleInput } from '../rule';

const messages = [
  /^\[(?:Errno|WinError) [23]\] [^:]+: (?:\w*Path\()?(?<quote>['"])(?<shown>.+?)\k<quote>\)?(?: -> .*)?$/,
  /ENOENT: no such file or directory, \w+ '(?<raw>[^']+)'/,
  /\bspawn(?:Sync)? (?<spawned>[^]+?) ENOENT/,
];
const escapes: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

/** The file or the program that the system did not find. */
export function readMissing(failure: Failure): { readonly file?: string; readonly program?: string } {
  const { shown, raw, spawned } = readMessage(failure, messages);
  const named = raw ?? shown?.replace(/\\([nrt\\'])/g, (_, letter: string) => escapes[letter] ?? letter);
  return failure.frames.at(-1)?.function === '_execute_child' ? { program: named } : { file: named, program: spawned };
}

const readers = /open|read|load|parse|scandir|listdir|stat|access|getsize|copy|send_?file|^Path$/i;

/** Of the calls on a line, the innermost that reads from a path: `open` in `json.load(open(name))`. */
export function readingCall(calls: readonly CallSite[]): CallSite | undefined {
  return calls.findLast(({ name, positional }) => readers.test(name) && positional.length > 0);
}

/** A rule is not told the working folder, so any folder above the failing file will do. */
export async function existsNearby({ codebase, file }: RuleInput, name: string): Promise<boolean> {
  const places = foldersAbove(file.path).map((folder) => path.resolve(codebase.project.root, folder, name));
  return (await Promise.all(places.map(statOrNothing))).some(Boolean);
}
