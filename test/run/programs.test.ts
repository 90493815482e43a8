import { createRequire } from 'node:module';
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parseTarget } from '../../src/system/access';
import { makeFolder } from '../support/folders';

const { findRefusals } = createRequire(__filename)('../../src/probes/node/guards/programs.cjs');
const { splitCommandLine } = createRequire(__filename)('../../src/probes/node/guards/cmd-text.cjs');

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
  ['sh own-folder.sh', ['{outside}/old']],
  ['cd "$(git rev-parse --show-toplevel)" && rm ../a', ['rm']],
  ['cd bin; cd -; rm ../a', ['rm']],
  ['(cd bin && touch ../a); pushd bin; popd; A=$(cd bin; pwd); rm data/old', ['{outside}/old']],
  ['cd {outside}; touch "$PWD/new"', ['{outside}/new']],
  ['echo a > missing.log', ['{outside}/new.log']],
])('without a sandbox, %j needs %j', (line, targets) => {
  const outside = makeFolder();
  const root = makeFolder({
    'held.sh': '#!/bin/sh\nset -eu\nexec python3 app.py "$@"\n',
    'loose.sh': '#!/usr/bin/env bash\nnative\n',
    tool: '#!/usr/bin/env node\n',
    'own-folder.sh':
      'cd "$(dirname "$0")"\ntouch a\nBIN="$(cd "$(dirname "${BASH_SOURCE[0]}")/bin" && pwd)"\nrm "$BIN/../data/old"\n',
    'bin/native': '\x7fELF',
  });
  fs.symlinkSync(outside, path.join(root, 'data'));
  fs.symlinkSync(path.join(outside, 'new.log'), path.join(root, 'missing.log'));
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

it.each<[string, string[]]>([
  ['@ECHO OFF\r\nrem native\r\n:: native\r\necho it is (nearly) done & python app.py 2>nul', []],
  ['if not exist out mkdir out & if "%A%"=="b" (node a.js) else (node b.js)', []],
  ['cd /d out && del /q *.log && rd /s /q build && copy /y "{outside}/in" .', []],
  ['python app.py ^"a^ ^&^ native^" "b | native" $HOME `native`', []],
  ['set PYTHONPATH=%TRACEFIX_PYTHON_PROBES%;src&& call ./held.bat', []],
  ['./.venv/Scripts/activate.bat && flask.exe run', []],
  ['if exist a native', ['native']],
  ['echo a & native', ['native']],
  ['./loose.cmd', ['native']],
  ['set "PythonPath=src" && python app.py', ['cmd']],
  ['set OUT={outside}&& echo x>> "%out%/log"', ['{outside}/log']],
  ['MOVE /Y a {outside}/b', ['{outside}/b']],
  ['del %1', ['del']],
  ['del /s *.pyc', ['del']],
])('in cmd.exe, %j needs %j', (line, targets) => {
  const outside = makeFolder();
  const root = makeFolder({
    'held.bat': '@cd /d "%~dp0"\r\npython app.py %* > log\r\n',
    'loose.cmd': '@native\r\n',
    '.venv/Scripts/activate.bat': '',
    '.venv/Scripts/flask.exe': 'MZ',
  });
  const env = {
    PATH: root,
    TRACEFIX_GUARDS: 'files programs',
    TRACEFIX_GUARD_PATHS: root,
    TRACEFIX_PYTHON_PROBES: '/probes/python',
  };
  const refusals = findRefusals({ line: line.replaceAll('{outside}', outside), shell: 'CMD.EXE' }, root, env);
  expect(refusals.map(({ target }) => target.replace(outside, '{outside}'))).toEqual(targets);
});

it.each([
  [
    String.raw`"C:\My Python\python.exe" -c "print(\"a > b\")" a&b "c\\"`,
    ['C:\\My Python\\python.exe', '-c', 'print("a > b")', 'a&b', 'c\\'],
  ],
  [String.raw`C:\Windows\cmd.exe /c "echo "a" & b"`, ['C:\\Windows\\cmd.exe', '/c', '"echo "a" & b"']],
  ['npm.cmd test & b', ['cmd', '/c', '"npm.cmd test & b"']],
])('a Windows process that is started with %s is given %j', (line, words) => {
  expect(splitCommandLine(line)).toEqual(words);
});

it('reads what a user allows into one spelling, or says what is wrong with it', () => {
  const root = makeFolder();
  const read = (text: string) => parseTarget(text, root);
  expect(['localhost:5432', '[::1]:5432', ' 127.0.0.1:5432'].map(read)).toEqual(Array(3).fill('127.0.0.1:5432'));
  expect(['DB.example:1', './data/', 'go', 'all'].map(read)).toEqual(['db.example:1', `${root}/data`, 'go', 'all']);
  for (const text of ['', '5432', 'localhost', 'db:99999', 'http://localhost:5432', 'a b'])
    expect(() => read(text), text).toThrow('not something that can be allowed');
});
