import { homedir } from 'node:os';
import path from 'node:path';
import type { Frame, Language } from '../../failures/failure';
import { percentDecoded } from '../../system/text';

/** A frame's path, freed of its machine's and its tool's conventions. */
export interface PrintedPath {
  /** Folders and file name, with no drive, host or `.` parts. */
  readonly parts: readonly string[];
  /** Where it would be on this machine, if it is absolute and could be here. */
  readonly absolute?: string;
  /** The path as printed, if it is relative to a working folder. */
  readonly relative?: string;
  /** A name that says nothing of its folder, as Java and `go test` print. */
  readonly bare: boolean;
  /** From a dev server or bundler, whose line numbers may be those of transformed code. */
  readonly served: boolean;
  readonly ignoreCase: boolean;
}

const longestPath = 4_096;
const deepestSuffix = 24;
const notAFile = /^(?:<.*>$|\[.*\]$|node:|data:|blob:|native$|evalmachine\.)/;
const servedScheme = /^(?:https?|webpack|webpack-internal|turbopack|rsc|ng|vite)$/;

export function parsePrintedPath(
  frame: Pick<Frame, 'file' | 'function'>,
  language: Language,
  platform: NodeJS.Platform = process.platform,
): PrintedPath | undefined {
  if (frame.file.length > longestPath || frame.file.includes('\0') || notAFile.test(frame.file)) return undefined;
  const { file: unwrapped, served } = unwrapUrl(frame.file);
  const file = unwrapped
    .replaceAll('\\', '/')
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, '')
    .replace(/^\/(?=[a-z]:\/)/i, '')
    .replace(/^~(?=\/)/, () => homedir().replaceAll('\\', '/'));
  const isAbsolute = /^(?:\/|[a-z]:\/)/i.test(file);
  const parts = path.posix
    .normalize(file.replace(/^[a-z]:\//i, '/'))
    .split('/')
    .filter((part) => part !== '' && part !== '.' && part !== '..');
  if (parts.length === 0) return undefined;
  const bare = !file.includes('/') && (language === 'java' || language === 'go');
  return {
    parts: bare && language === 'java' ? [...javaPackage(frame.function), ...parts] : parts,
    absolute: isAbsolute ? onThisMachine(file, platform) : undefined,
    relative: isAbsolute ? undefined : file,
    bare,
    served,
    ignoreCase: platform === 'win32' || unwrapped.includes('\\') || /^(?:[a-z]:|\/mnt\/[a-z])\//i.test(file),
  };
}

/** The path without its first folders, one more at a time. */
export function suffixesOf({ parts }: PrintedPath): string[] {
  return parts.slice(-deepestSuffix).map((_, index, last) => last.slice(index).join('/'));
}

function unwrapUrl(printed: string): { file: string; served: boolean } {
  const url = /^([a-z][a-z\d+.-]+):\/\/([^/]*)([^?#]*)/i.exec(printed);
  if (!url) return { file: printed.replace(/\?(?:[tv]|update|vue|type)\b.*$/, ''), served: false };
  const [, scheme = '', host = '', encoded = ''] = url;
  const file = percentDecoded(encoded).replaceAll('\0', '');
  if (scheme === 'file' && host !== '' && host !== 'localhost') {
    return { file: /^[a-z]:$/i.test(host) ? host + file : `//${host}${file}`, served: false };
  }
  if (!servedScheme.test(scheme.toLowerCase())) return { file, served: false };
  // Vite serves files from outside its root under /@fs.
  if (file.startsWith('/@fs/')) return { file: file.slice('/@fs'.length), served: true };
  // Bundlers put a layer or namespace before the project's own path.
  return { file: file.replace(/^.*?\/(?:\.|\[project\])\//, '').replace(/^\/+/, ''), served: true };
}

/** Translates between Windows and WSL. */
function onThisMachine(file: string, platform: NodeJS.Platform): string {
  if (platform === 'win32') return path.win32.normalize(file.replace(/^(?:\/mnt)?\/([a-z])\//i, '$1:/'));
  const translated = file
    .replace(/^\/\/wsl(?:\$|\.localhost)\/[^/]+/i, '')
    .replace(/^([a-z]):/i, (_, drive: string) => `/mnt/${drive.toLowerCase()}`);
  return path.posix.normalize(translated);
}

/** `app//com.shop.Cart$Line.total` is in `com/shop`. */
function javaPackage(qualifiedMethod = ''): string[] {
  return (qualifiedMethod.split('/').at(-1) ?? '').split('.').slice(0, -2);
}
