import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import type { Patch } from '../../src/patch';
import { formatChange } from '../../src/patch/format-diff';
import { makeFolder, type Files } from '../support/folders';

export function makeProject(files: Files = {}, overlay: Record<string, string | null> = {}) {
  return { root: makeFolder(files), overlay: new Map(Object.entries(overlay)) };
}

export const replace = (file: string, search: string, replacement: string) =>
  ({ kind: 'replace', path: file, search, replace: replacement }) as const;

export const bytesOf = (root: string, file: string) => fs.readFileSync(path.join(root, file));
export const textOf = (root: string, file: string) => bytesOf(root, file).toString();
export const modeOf = (root: string, file: string) => fs.statSync(path.join(root, file)).mode & 0o777;
export const journals = () => fs.readdirSync(path.join(process.env.TRACEFIX_STATE_DIR!, 'applies'));

/** Gives a file an attribute, an ACL that lets one other user write and its group do nothing, and as root another owner. */
export function decorate(file: string) {
  const program = `import os, struct, sys
entries = [(1, 6, -1), (2, 6, 4321), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
if os.getuid() == 0: os.chown(sys.argv[1], 1234, 5678)
os.setxattr(sys.argv[1], "system.posix_acl_access", acl)
os.setxattr(sys.argv[1], "user.note", b"mine")`;
  execFileSync('python3', ['-c', program, file]);
}

export function metadataOf(file: string) {
  const program = 'import os, sys; print(sorted((n, os.getxattr(sys.argv[1], n)) for n in os.listxattr(sys.argv[1])))';
  const { uid, gid, mode, nlink } = fs.statSync(file);
  return { uid, gid, mode, nlink, attributes: execFileSync('python3', ['-c', program, file]).toString() };
}

export function git(root: string, args: string[], input?: string | Buffer) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'gc.auto=0'];
  const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], { cwd: root, input, env, stdio: 'pipe' });
}

export function commitAll(root: string) {
  git(root, ['init', '-q']);
  git(root, ['add', '-A']);
  git(root, ['commit', '-qm', 'Start']);
}

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

/** Ways to store a three-line file whose middle line is given. */
export const storedForms: Record<string, (line: string) => Buffer> = {
  LF: (line) => Buffer.from(`a = 'é'\n${line}\nc = 3\n`),
  CRLF: (line) => Buffer.from(`a = 1\r\n${line}\r\nc = 3\r\n`),
  'mixed endings': (line) => Buffer.from(`a = 1\n${line}\r\nc = 3\n`),
  BOM: (line) => Buffer.from(`\uFEFFa = 1\r\n${line}\r\nc = 3\r\n`),
  'BOM on the edited line': (line) => Buffer.from(`\uFEFF${line}\n`),
  'UTF-16LE': (line) => utf16(`a = '😀'\r\n${line}\r\n`),
  'UTF-16BE': (line) => utf16(`a = 'é'\n${line}\n`).swap16(),
  CP1252: (line) => Buffer.from(`a = '\xe9\x80\x81\x8d\x8f\x90\x9d'\n${line}\n`, 'latin1'),
  'CP1252 far from the edit': (line) => Buffer.from(`a = '\xe9'\n\n\n\n\n${line}\n`, 'latin1'),
  'declared Shift JIS': (line) => Buffer.from(`# coding: shift_jis\na = '\x83\x5c'\n${line}\n`, 'latin1'),
  tabs: (line) => Buffer.from(`if a:\n\t${line}\n\tc = 3 \t\n`),
  'no final newline': (line) => Buffer.from(`a = 1\n${line}`),
};

export const formatDiff = ({ changes }: Patch) =>
  changes.map((change) => formatChange(change, { before: new Set(), after: new Set() })).join('');
