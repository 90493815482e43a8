import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Failure } from '../../src/failures';

export interface Expected {
  language: string;
  type: string | null;
  messageIncludes: string;
  file: string | null;
  line: number | null;
  causes?: (string | null)[];
}

export interface Case {
  name: string;
  origin: string;
  bytes: Buffer;
  text: string;
  failures: Expected[];
}

export function loadCases(folder: 'traces' | 'captures' | 'pastes'): Case[] {
  const root = path.join(__dirname, '../cases', folder);
  const entries = JSON.parse(readFileSync(path.join(root, 'expected.json'), 'utf8'));
  return entries.map(({ file, origin, failures }) => {
    const bytes = readFileSync(path.join(root, file));
    return { name: file, origin, bytes, text: bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8'), failures };
  });
}

/** Failures in the shape of their labels. A message shows in full only where it lacks the expected part. */
export function asLabels(failures: readonly Failure[], expected: readonly Expected[]): Expected[] {
  return failures.map(({ language, type, message, location, causes }, index) => {
    const part = expected[index]?.messageIncludes;
    const holdsPart = part !== undefined && (part === '' ? message === '' : message.includes(part));
    return {
      language,
      type,
      messageIncludes: holdsPart ? part : message,
      file: location?.file ?? null,
      line: location?.line ?? null,
      ...(causes.length > 0 ? { causes: causes.map((cause) => cause.type) } : {}),
    };
  });
}
