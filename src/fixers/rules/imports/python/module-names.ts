import path from 'node:path';
import type { SourceFile } from '../../../../context/code/codebase';

/** `shop/cart` for both `shop/cart.py` and `shop/cart/__init__.py`. */
export function stemOf(file: string): string {
  return file.replace(/(?:(?:^|\/)__init__)?\.pyw?$/, '');
}

/** The name of a file's module, as imported from `folder`. */
export function moduleNameOf(file: string, folder = '.'): string {
  return path.posix.relative(folder, stemOf(file)).replaceAll('/', '.');
}

/** The folder from which the absolute name `module` leads to `file`. */
export function rootOf(file: string, module: string): string {
  return path.posix.join(stemOf(file), ...module.split('.').map(() => '..'));
}

/** Where a module's name points, with no ending. Only a relative name starts from the file that it is written in. */
export function pathOfModule(file: SourceFile, module: string): string {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const rest = module.slice(dots).replaceAll('.', '/');
  return dots === 0 ? rest : path.posix.join(file.path, '../'.repeat(dots), rest || '.');
}

/** `shop.cart` from `shop` and `cart`, and `.cart` from `.` and `cart`. */
export function joinModule(parent: string, name: string): string {
  return parent === '' || parent.endsWith('.') ? parent + name : `${parent}.${name}`;
}

/** The reverse of `joinModule`. */
export function splitModule(module: string): { parent: string; last: string } {
  const [, dots = '', rest = ''] = /^(\.*)(.*)$/.exec(module) ?? [];
  const parts = rest.split('.');
  return { parent: dots + parts.slice(0, -1).join('.'), last: parts.at(-1) ?? '' };
}

export const isBeside = (first: string, second: string): boolean =>
  path.posix.dirname(first) === path.posix.dirname(second);
