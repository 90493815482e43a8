import { escapeRegExp } from '../../system/text';
import { asTable, asText, parseManifest } from '../manifest';

const sections = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
  'overrides',
  'resolutions',
];

/** What the sections of a package.json, or of a project in a lock file, say of a package. */
function listedIn(manifest: unknown, name: string): unknown {
  const entry = sections.map((section) => asTable(asTable(manifest)[section])[name]).find(Boolean);
  return asTable(entry).version ?? entry;
}

/** `1.2.0` of `name@1.2.0`. */
const afterName = (key: unknown, name: string): string[] =>
  asText(key)
    ?.split(new RegExp(`^/?${escapeRegExp(name)}@`))
    .slice(1) ?? [];

async function inPnpm(text: string, name: string): Promise<unknown[]> {
  // YAML is slow to parse, and each package has a paragraph of its own.
  const kept = text.split(/\n\r?\n/).filter((paragraph) => /^\S/.test(paragraph) || paragraph.includes(name));
  const lock = asTable(await import('../yaml').then(({ parseYaml }) => parseYaml(kept.join('\n'))).catch(() => ({})));
  const direct = [lock, ...Object.values(asTable(lock.importers))].flatMap((project) => listedIn(project, name) ?? []);
  return direct.length > 0 ? direct : Object.keys(asTable(lock.packages)).flatMap((key) => afterName(key, name));
}

/** Yarn 1 has a format of its own, and later ones write the same lines with a colon. */
function inYarn(text: string, name: string): unknown[] {
  const entry = new RegExp(String.raw`^"?${escapeRegExp(name)}@.*:\r?\n +version:? "?(.*)`, 'gm');
  return [...text.matchAll(entry)].map(([, version]) => version);
}

function inJson(text: string, name: string): unknown[] {
  const manifest = parseManifest('json', text);
  const packages = asTable(manifest.packages);
  const ofBun = afterName([packages[name]].flat()[0], name)[0];
  return [asTable(packages[`node_modules/${name}`]).version ?? ofBun ?? listedIn(manifest, name)];
}

/** Undefined too where a lock file holds several versions, and does not say which one the project loads. */
export async function pinnedNodeVersion(file: string, text: string, name: string): Promise<string | undefined> {
  const read = file.endsWith('.yaml') ? inPnpm : file.endsWith('yarn.lock') ? inYarn : inJson;
  const ranges = (await read(text, name)).map((range) => asText(range) ?? '');
  const versions = new Set(ranges.map((range) => /^[\^~>=]*(\d[\da-z.+-]{0,40})/i.exec(range)?.[1]));
  return versions.size === 1 ? [...versions][0] : undefined;
}
