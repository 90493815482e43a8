import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

const root = path.resolve(__dirname, '..');
const pages = readdirSync(path.join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
const besideCode = ['src', 'test', 'scripts', 'examples'].flatMap((folder) =>
  readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => path.basename(name) === 'README.md' && !name.startsWith('cases'))
    .map((name) => path.join(folder, name)),
);
const prose = (page: string) => readFileSync(path.join(root, page), 'utf8').replace(/```[^]*?```/g, '');
const linksOf = (page: string) => [...prose(page).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) => link);
const anchorsOf = (page: string) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link between pages leads to a file and a heading that exist', () => {
  const broken = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...pages, ...besideCode].flatMap((page) =>
    linksOf(page).flatMap((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? path.join(path.dirname(page), file) : page;
      const isWhole = existsSync(path.join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isWhole ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the README lists every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(pages));
});
