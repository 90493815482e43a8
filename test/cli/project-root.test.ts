import path from 'node:path';
import { expect, test } from 'vitest';
import { findProjectRoot } from '../../src/context/project-root';
import { makeFolder } from '../support/folders';

test.each<[string, Record<string, string>, string]>([
  ['the git checkout', { '.git/HEAD': '', 'a/b/package.json': '{"name":"b"}' }, ''],
  ['the monorepo', { 'package.json': '{"workspaces":["a/*"]}', 'a/b/package.json': '{"name":"b"}' }, ''],
  ['the nearest project', { 'package.json': '{"name":"top"}', 'a/pyproject.toml': '', 'a/b/main.py': '' }, 'a'],
  ['the folder itself, under installed packages', { 'package.json': '{"dependencies":{}}', 'a/b/main.py': '' }, 'a/b'],
])('the root is %s', (_name, files, expected) => {
  const root = makeFolder(files);
  expect(findProjectRoot(path.join(root, 'a/b'))).toBe(path.join(root, expected));
});
