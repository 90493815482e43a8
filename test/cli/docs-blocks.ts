import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { makeFolder } from '../support/folders';
import { cliPath } from './tracefix';

/** The code blocks of one language under a heading of the docs. */
export function docsBlocks(page: string, heading: string, language: string) {
  const text = readFileSync(path.join(__dirname, '../..', page), 'utf8');
  const section = text.split(`\n## ${heading}\n`)[1]!.split('\n## ')[0]!;
  return [...section.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(([, block]) => block!);
}

/** An environment in which `tracefix` is the built command line. Its provider is `none`, since tests have no config file. */
export function withTracefix() {
  const bin = makeFolder({ tracefix: `#!/bin/sh\nexec "${process.execPath}" "${cliPath}" "$@"\n` });
  chmodSync(path.join(bin, 'tracefix'), 0o755);
  return { ...process.env, PATH: bin + path.delimiter + process.env.PATH };
}
