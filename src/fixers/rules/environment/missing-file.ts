import path from 'node:path';
import { listFiles } from '../../../context/files/listing';
import { statOrNothing } from '../../../context/files/read';
import { pathWithin } from '../../../system/project';
import { describeCommand } from '../../../system/recipe';
import { isTypoFor } from '../imports/likeness';
import { readMessage } from '../rule';
import type { EnvironmentCheck } from './check';

const messages = [
  /^\[(?:Errno|WinError) [23]\] [^:]+: '(?<named>[^']+)'$/,
  /ENOENT: no such file or directory, (?<call>open|scandir|l?stat|access|opendir) '(?<named>[^']+)'/,
  /\bspawn(?:Sync)? (?<program>\S+) ENOENT/,
];
const writes =
  /\b(?:write|append)(?:File|_text|_bytes)|WriteStream|['"][wax][bt+]*['"]|\bto_(?:csv|json|excel)\(|\bsave/;

/** A file that the program reads, or a program that it starts, is not there. A path that the code gets wrong is a bug instead. */
export const missingFile: EnvironmentCheck = async ({ failure, codebase, file, line, recipe }) => {
  const { named, program: spawned } = failure.test === undefined ? readMessage(failure, messages) : {};
  const program =
    spawned ?? (failure.frames.at(-1)?.function === '_execute_child' && !/\s/.test(named ?? ' ') ? named : undefined);
  if (program !== undefined && /^[\w.+-]+$/.test(program)) {
    return {
      rootCause: `The program starts \`${program}\`, which is not on PATH.`,
      userAction: `Install \`${program}\`, or add its folder to PATH.`,
    };
  }
  const code = file?.lines[line - 1];
  if (named === undefined || code === undefined || writes.test(code) || /undefined|None|\[object|[{}]/.test(named))
    return undefined;
  const { root } = codebase.project;
  const absolute = path.resolve(recipe?.cwd ?? root, named);
  if (await statOrNothing(absolute)) return undefined;
  const wanted = pathWithin(root, absolute) ?? named;
  const { files } = await listFiles(codebase.project);
  const shown = (...argv: string[]): string => `\`${describeCommand({ kind: 'argv', argv })}\``;

  const ending = `/${path.posix.normalize(named)}`;
  const [elsewhere, another] = path.isAbsolute(named) ? [] : files.filter((other) => `/${other}`.endsWith(ending));
  if (elsewhere !== undefined && another === undefined) {
    const folder = path.join(root, `/${elsewhere}`.slice(0, -ending.length));
    return {
      rootCause: `\`${named}\` is looked for in the working folder, but the file is ${elsewhere}.`,
      userAction: `Run the program from that file's folder, after ${shown('cd', folder)}, or have the code build the path from its own location.`,
    };
  }
  const { base, name, ext } = path.posix.parse(wanted);
  const isSlip = (other: string): boolean =>
    path.posix.basename(other) === base || (other.endsWith(ext) && isTypoFor(name, path.posix.parse(other).name));
  if (files.some(isSlip)) return undefined;
  const template = files.find(
    (other) => other !== wanted && other.replace(/[._-](?:example|sample|template|dist|default)\b/, '') === wanted,
  );
  return {
    rootCause: `The program reads \`${wanted}\`, which does not exist.`,
    userAction: template
      ? `Make it from the project's template, with ${shown('cp', template, wanted)}, and fill it in.`
      : `Put the file at ${absolute}, or give the program the path of the one you mean.`,
  };
};
