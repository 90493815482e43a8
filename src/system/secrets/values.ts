import fs from 'node:fs/promises';
import path from 'node:path';
import { readEnvFile } from '../env-file';
import { isKeyName, looksRandom, secrecyOf } from './names';
import { findShapedSecrets, isTemplate } from './shapes';
import { escapeRegExp } from '../text';

export type Variables = Readonly<Record<string, string | null | undefined>>;

const envFile = /^(?:\.env(?:[.-].+)?|.+\.env|\.envrc|\.flaskenv|\.dev\.vars)$/;
const sampleFile = /\.(?:example|sample|template|dist)\b/;
const skippedFolder = /^(?:\.(?!env$|devcontainer$|vscode$).*|node_modules|venv|__pycache__|dist|build|target|vendor)$/;
const deepestFolder = 3;
const mostFolders = 500;
// Stock values of development set-ups. Hiding these words everywhere would make code unreadable.
const stockValue =
  /^(?:true|false|null|none|password|passwd|pass|secret|token|admin|root|user|guest|test|testing|example|default|local|localhost|development|production|postgres|mysql|redis|mongo|ollama|dummy|empty|enabled|disabled|required|\d{1,5})$/i;

async function findEnvFiles(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [{ folder: root, depth: 0 }];
  for (const { folder, depth } of folders) {
    for (const entry of await fs.readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const full = path.join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (envFile.test(entry.name) && !sampleFile.test(entry.name)) files.push(full);
      } else if (depth < deepestFolder && folders.length < mostFolders && !skippedFolder.test(entry.name)) {
        folders.push({ folder: full, depth: depth + 1 });
      }
    }
  }
  return files;
}

function percentDecoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

function secretsOf(variables: Variables, source: 'file' | 'process'): string[] {
  return Object.entries(variables).flatMap(([name, value]) => {
    if (!value || isTemplate(value)) return [];
    const parts = findShapedSecrets(value).map(({ start, end }) => value.slice(start, end));
    const isPath = /^(?:~|\.{0,2})\/[\w./ -]*$|^[A-Z]:\\/.test(value) && !looksRandom(value.slice(1));
    const named = secrecyOf(name) ?? (isKeyName(name) && value.length >= (/\d/.test(value) ? 8 : 16));
    const isPlace = /^(?:OLD)?PWD$/.test(name) || isPath;
    const isSecret = named ? !isPlace : source === 'file' && looksRandom(value);
    const whole = isSecret && !value.includes('PRIVATE KEY-----') ? [value] : [];
    return [...whole, ...parts, ...parts.map(percentDecoded)];
  });
}

/** The secret values in a project's .env files and in the given variables. Unreadable files are passed over. */
export async function learnSecrets(root: string | undefined, variables: Variables): Promise<string[]> {
  const secrets = secretsOf(variables, 'process');
  for (const file of root === undefined ? [] : await findEnvFiles(root)) {
    secrets.push(...secretsOf(readEnvFile(file), 'file'));
  }
  return secrets;
}

/** Matches the values as programs print them: plain, escaped or in a URL. Short ones match as whole words only. */
export function valuesPattern(values: readonly string[]): RegExp | undefined {
  const lines = values.flatMap((value) => value.split(/[\r\n]+/)).map((line) => line.trim());
  const forms = lines
    .filter((line) => line.length >= 4 && !stockValue.test(line))
    .flatMap((line) => {
      const inQuery = new URLSearchParams({ line }).toString().slice('line='.length);
      const inPath = encodeURIComponent(Buffer.from(line).toString());
      return [line, JSON.stringify(line).slice(1, -1), inQuery, inQuery.replaceAll('+', '%20'), inPath];
    });
  const alternatives = [...new Set(forms)]
    .sort((a, b) => b.length - a.length)
    .map((form) => {
      const literal = escapeRegExp(form);
      const isWord = form.length < 8 || /^[a-z]{1,15}$/i.test(form);
      return isWord ? String.raw`(?<=^|\W|\\[nrt])${literal}(?!\w)` : literal;
    });
  return alternatives.length > 0 ? new RegExp(alternatives.join('|'), 'g') : undefined;
}
