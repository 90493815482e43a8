import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/**
 * One package's name, version and licence texts.
 * @param {string} folder
 * @returns {string}
 */
function notice(folder) {
  /** @type {{ name: string, version: string, license?: string, author?: string | { name: string } }} */
  const { name, version, license, author } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(path.join(folder, entry.name), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled but states no licence. Replace it.`);
  const authorName = typeof author === 'object' ? author.name : author;
  const heading = [`${name} ${version}`, license && `Licence: ${license}`, authorName && `Author: ${authorName}`];
  return [heading.filter(Boolean).join('\n'), ...texts].join('\n\n');
}

/**
 * The licences of every package that has a file in the bundles.
 * @param {string} root
 * @param {string[]} inputs The bundled files, as esbuild names them: relative to `root`, with forward slashes.
 * @returns {string}
 */
export function thirdPartyNotices(root, inputs) {
  const folders = new Set(
    inputs.flatMap((input) => /^(?!\(disabled\)).*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
  );
  const notices = [...folders].sort().map((folder) => notice(path.resolve(root, folder)));
  return `${['Tracefix includes the following software.', ...new Set(notices)].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
