import { isInstalledPath } from '../../../files/read';
import { normalisePackage } from '../../../languages/python/manifests';
import type { ChangedFile } from '../changed-file';
import { masks, type Detector, type MaskingContext } from '../detector';
import { isStub } from '../syntax/effects';
import { isClass, isFunction, isImport } from '../syntax/kinds';
import { isBlank } from '../syntax/values';

const wellKnown = new Set(
  `pytest _pytest unittest doctest mypy json csv re random time datetime decimal math statistics subprocess socket ssl
  sqlite3 logging pathlib argparse asyncio threading requests httpx numpy pandas yaml flask django dotenv`.split(/\s+/),
);

function moduleName(path: string): string | undefined {
  return /^(?:src\/)?([^/]+?)(?:\/__init__|\/__main__)?\.py$/.exec(path)?.[1];
}

function isHollow(file: ChangedFile): boolean {
  const nodes = file.after.nodes;
  const functions = nodes.filter(isFunction);
  if (functions.length > 0) return functions.every(isStub);
  const values = nodes.flatMap((node) => node.assignment?.value ?? []);
  return (
    values.every(isBlank) &&
    !nodes.some((node) => isImport(node) || isClass(node) || (node.type === 'export_statement' && !node.assignment))
  );
}

function judge(context: MaskingContext, file: ChangedFile): string | undefined {
  if (isInstalledPath(file.path) || /(^|\/)\.?venv\//.test(file.path))
    return 'changes an installed package instead of the project';
  if (file.role !== 'source' || (file.status !== 'new' && file.path === file.oldPath)) return undefined;
  const name = moduleName(file.path);
  if (name !== undefined && (wellKnown.has(name) || context.dependencies.has(normalisePackage(name))))
    return `shadows the module ${name}`;
  if (file.status !== 'new' || !file.after.tree || (file.path.endsWith('__init__.py') && file.after.text.trim() === ''))
    return undefined;
  const stem = file.path.replace(/\/(__init__|index)\.\w+$|\.\w+$/, '').replace(/^.*\//, '');
  return context.errorText.includes(stem) && isHollow(file) && !context.covered
    ? 'supplies the missing module with one that does nothing'
    : undefined;
}

/** New files that take the place of real code. */
export const shadowingFiles: Detector = (context) =>
  context.files.flatMap((file) => {
    const seen = judge(context, file);
    return seen ? masks(seen, [{ file, line: 1 }]) : [];
  });
