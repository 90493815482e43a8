import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export type Files = Record<string, string | Buffer>;

export function writeFiles(root: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), content);
  }
}

/** A project folder, alone in its parent. Both are removed when the current test ends. */
export function makeFolder(files: Files = {}) {
  const parent = fs.mkdtempSync(path.join(fs.realpathSync(tmpdir()), 'tracefix-test-'));
  onTestFinished(() => fs.rmSync(parent, { recursive: true, force: true }));
  const root = path.join(parent, 'project');
  fs.mkdirSync(root);
  writeFiles(root, files);
  return root;
}

/** Every entry's mode and content, to assert that a folder did not change. */
export function snapshotFolder(root: string, folder = '', entries: Record<string, string> = {}) {
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const name = path.posix.join(folder, entry.name);
    const full = path.join(root, name);
    if (entry.isSymbolicLink()) entries[name] = `link ${fs.readlinkSync(full)}`;
    else if (entry.isDirectory()) {
      entries[name] = 'folder';
      snapshotFolder(root, name, entries);
    } else
      entries[name] = `${fs.statSync(full).mode} ${createHash('sha256').update(fs.readFileSync(full)).digest('hex')}`;
  }
  return entries;
}
