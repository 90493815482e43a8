import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { pathsUpFrom, realPathOf } from '../system/files';
import { pathWithin } from '../system/project';
import { escapeRegExp } from '../system/text';
import type { ProjectCopy } from './copy/project-copy';

const nameCharacter = String.raw`[\p{L}\p{N}_.\-]`;

/** Replaces whole paths only, in one pass: `/a/app` is no part of `/a/app2` or `/b/a/app`. */
function replacer(pairs: readonly (readonly [string, string])[]): (text: string) => string {
  const fold = (text: string): string => (path.sep === '\\' ? text.toLowerCase() : text);
  const replacements = new Map(pairs.map(([from, to]) => [fold(from), to]));
  const choices = [...replacements.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const start = String.raw`(?:(?<!${nameCharacter})|(?<=(?:^|\s)-[A-Za-z]|\x1b\[[\d;]{0,20}m))`;
  const end = String.raw`(?![\p{L}\p{N}_\-]|\.[\p{L}\p{N}])`;
  const pattern = new RegExp(`${start}(?:${choices.join('|')})${end}`, path.sep === '\\' ? 'giu' : 'gu');
  return (text) => text.replace(pattern, (found) => replacements.get(fold(found)) ?? found);
}

function spellings(from: string, to: string): [string, string][] {
  const forms = [
    (file: string) => file,
    (file: string) => pathToFileURL(file).href,
    (file: string) => file.replaceAll('\\', '/'),
    (file: string) => file.replaceAll('\\', '\\\\'),
    (file: string) => file.replace(/[ ()&']/g, '\\$&'),
  ];
  // The plainest form goes last, so that it wins where two are the same.
  return forms.toReversed().map((form) => [form(from), form(to)]);
}

/** Translates paths in commands, variables and output between the project and its copy. */
export class PathMap {
  readonly toOriginal: (text: string) => string;
  readonly toCopy: (text: string) => string;
  /** Like `toCopy`, for text that a shell will expand. */
  readonly toCopyInShell: (text: string) => string;

  /** `texts` are searched for other names of the project's folder, which lead to it through a link. */
  constructor(
    private readonly copy: ProjectCopy,
    texts: readonly string[],
  ) {
    const pairs = [copy.original, ...this.findAliases(texts)].flatMap((root) => spellings(root, copy.root));
    const fromHome = pathWithin(homedir(), copy.original);
    const homes = fromHome ? ['~', '$HOME', '${HOME}'].flatMap((home) => [`${home}/${fromHome}`]) : [];
    this.toCopy = replacer(pairs);
    this.toCopyInShell = replacer([...pairs, ...homes.map((root) => [root, copy.root] as const)]);
    const isFileSystemRoot = path.dirname(copy.top.original) === copy.top.original;
    const fromCopy = replacer([
      ...spellings(copy.top.copy, isFileSystemRoot ? copy.top.original.slice(0, -1) : copy.top.original),
      ...spellings(copy.root, copy.original),
    ]);
    // Without a sandbox, each run has a temporary folder of its own beside the copy.
    const folder = copy.folder
      .split(path.sep)
      .map(escapeRegExp)
      .join(String.raw`[\\/]{1,2}`);
    const ownTemporary = new RegExp(String.raw`${folder}[\\/]+run\d+[\\/]+tmp\b`, 'g');
    this.toOriginal = (text) => fromCopy(text.replace(ownTemporary, () => tmpdir()));
  }

  /** The folder to run in. One that the copy does not imitate stays as it is. */
  folderInCopy(folder: string): string {
    const real = realPathOf(folder) ?? folder;
    const isImitated = pathWithin(this.copy.original, real) ?? pathWithin(real, this.copy.original);
    const inside = isImitated === undefined ? undefined : pathWithin(this.copy.top.original, real);
    return inside === undefined ? folder : path.join(this.copy.top.copy, inside);
  }

  /** For a command that runs outside the copy: a relative path that would lead to the original, made to lead here. */
  relativeToCopy(text: string, cwd: string): string {
    const relative = path.relative(realPathOf(cwd) ?? cwd, this.copy.original);
    return replacer([relative, `.${path.sep}${relative}`].flatMap((root) => spellings(root, this.copy.root)))(text);
  }

  private findAliases(texts: readonly string[]): string[] {
    const words = texts.flatMap((text) => [text, ...text.split(/[\s"'=;:]+/)]);
    const candidates = new Set(words.filter((word) => path.isAbsolute(word)).flatMap(pathsUpFrom));
    return [...candidates].filter((file) => realPathOf(file) === this.copy.original);
  }
}
