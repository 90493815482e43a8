import path from 'node:path';

/** What an import may leave out, in the order of trial. */
export const extensions = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.json', '.d.ts'];

/** TypeScript imports name the file that will be emitted. */
export const extensionAlias: Readonly<Record<string, string[]>> = {
  '.js': ['.ts', '.tsx', '.js'],
  '.jsx': ['.tsx', '.jsx'],
  '.mjs': ['.mts', '.mjs'],
  '.cjs': ['.cts', '.cjs'],
};

/** The files that an import of this path may mean. */
export function spellings(base: string): string[] {
  const written = path.posix.extname(base);
  const sources = extensionAlias[written]?.map((ending) => base.slice(0, -written.length) + ending) ?? [base];
  return [...sources, ...['', '/index'].flatMap((name) => extensions.map((ending) => base + name + ending))];
}
