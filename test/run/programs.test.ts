import { createRequire } from 'node:module';
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parseTarget } from '../../src/system/access';
import { makeFolder } from '../support/folders';

const { findRefusals } = createRequire(__filename)('../../src/probes/node/guards/programs.cjs');

it.each<[string, string[]]>([
  ['python3 app.py | tail -n 3 && node check.js > out.txt 2>&1', []],
  ['A=1 env B=2 timeout 5 python3 -X dev -m pytest -s', []],
  ['uv run python app.py -I', []],
  ['source .venv/bin/activate; ./held.sh; ./tool', []],
  ['for n in 1 2; do echo "$(git rev-parse HEAD)" > /dev/null; done # curl', []],
  ['rm -rf build && mkdir -p build/a && cp {outside}/in build', []],
  ['cat <<END > notes\ncurl it\nEND\necho "a; curl b"', []],
  ['python3 -I app.py', ['python3']],
  ['env -i node app.js', ['env']],
  ['PYTHONPATH=src python3 app.py', ['sh']],
  ['echo $(native)', ['native']],
  ['bash -ec "native; allowed"', ['native']],
  ['./loose.sh', ['native']],
  ['git push', ['git']],
  ['sed -i s/a/b/ file', ['sed']],
  ['$WHICH --now', ['sh']],
  ['rm -rf "$UNSET/x"', ['rm']],
  ['OUT={outside}; echo x >> "$OUT/log"', ['{outside}/log']],
  ['cd {outside} && touch new', ['{outside}/new']],
  ['mv a {outside}/b', ['{outside}/b']],
])('without a sandbox, %j needs %j', (line, targets) => {
  const outside = makeFolder();
  const root = makeFolder({
    'held.sh': '#!/bin/sh\nset -eu\nexec python3 app.py "$@"\n',
    'loose.sh': '#!/usr/bin/env bash\nnative\n',
    tool: '#!/usr/bin/env node\n',
    'bin/native': '\x7fELF',
  });
  fs.copyFileSync(path.join(root, 'bin/native'), path.join(root, 'bin/allowed'));
  const env = {
    PATH: `${root}/bin:/usr/bin:/bin`,
    TRACEFIX_GUARDS: 'files programs',
    TRACEFIX_GUARD_PATHS: root,
    TRACEFIX_GUARD_PROGRAMS: 'allowed',
  };
  const refusals = findRefusals({ line: line.replaceAll('{outside}', outside) }, root, env);
  expect(refusals.map(({ target }) => target.replace(outside, '{outside}'))).toEqual(targets);
});

it('reads what a user allows into one spelling, or says what is wrong with it', () => {
  const root = makeFolder();
  const read = (text: string) => parseTarget(text, root);
  expect(['localhost:5432', '[::1]:5432', ' 127.0.0.1:5432'].map(read)).toEqual(Array(3).fill('127.0.0.1:5432'));
  expect(['DB.example:1', './data/', 'go', 'all'].map(read)).toEqual(['db.example:1', `${root}/data`, 'go', 'all']);
  for (const text of ['', '5432', 'localhost', 'db:99999', 'http://localhost:5432', 'a b'])
    expect(() => read(text), text).toThrow('nothing that can be allowed');
});
