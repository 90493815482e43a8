import { describe, expect, test } from 'vitest';
import { findRisks } from '../../../src/verify/masking';

// The code in these tables is only ever parsed.
async function kindsIn(path: string, after: string, before: string | null = null) {
  return (await findRisks({ changes: [{ path, before, after }] })).map((risk) => risk.kind);
}

const java = (body: string) => `class A { void f(Path path, List<String> list) { ${body} } }`;
const go = (imports: string, body: string) => `package main\nimport (${imports})\nfunc f() { ${body} }\n`;

describe('added risks', () => {
  test.each([
    ['process', 'a.py', 'import subprocess\nsubprocess.run(["ls"])'],
    ['process', 'a.py', 'import subprocess as sp\nsp.Popen("ls")'],
    ['process', 'a.py', 'from os import system as shell\nshell("ls")'],
    ['process', 'a.py', 'from subprocess import *\ncheck_output("ls")'],
    ['process', 'a.py', '__import__("os").system("ls")'],
    ['process', 'a.py', 'import os\nstart = getattr(os, "system")\nstart("ls")'],
    ['network', 'a.py', 'from urllib import request\nrequest.urlopen(url)'],
    ['network', 'a.py', 'import urllib.request\nurllib.request.urlopen(url)'],
    ['network', 'a.py', 'import requests\nsession = requests.Session()\nsession.post(url)'],
    ['network', 'a.py', 'import httpx\nwith httpx.Client() as client:\n    client.get(url)'],
    ['deletion', 'a.py', 'from shutil import rmtree as wipe\nwipe(folder)'],
    ['deletion', 'a.py', 'from pathlib import Path\n(Path(folder) / "a").unlink()'],
    ['deletion', 'a.py', 'import os\nlist(map(os.remove, names))'],
    ['process', 'a.js', "require('child_process').execSync('ls');"],
    ['process', 'a.js', "const { exec: run } = require('node:child_process');\nrun('ls');"],
    ['process', 'a.js', "const cp = require('child_process');\nconst run = util.promisify(cp.exec);\nrun('ls');"],
    ['process', 'a.ts', "import { spawn as start } from 'node:child_process';\nstart('ls');"],
    ['process', 'a.mjs', "const { fork } = await import('child_process');\nfork('b.js');"],
    ['network', 'a.js', 'await fetch(url);'],
    ['network', 'a.js', 'globalThis.fetch(url);'],
    ['network', 'a.ts', "import * as web from 'node:https';\nweb.request(options);"],
    ['network', 'a.ts', "import client from 'axios';\nclient.post(url);"],
    ['network', 'a.js', 'new WebSocket(url);'],
    ['deletion', 'a.ts', "import fs from 'node:fs/promises';\nawait fs.rm(folder);"],
    ['deletion', 'a.js', "const { promises: { unlink } } = require('fs');\nunlink(file);"],
    ['deletion', 'a.js', "const fs = require('fs');\nfs['rmSync'](folder);"],
    ['process', 'a.go', go('"os/exec"', 'exec.Command("ls").Run()')],
    ['network', 'a.go', go('web "net/http"', 'web.Get(url)')],
    ['deletion', 'a.go', go('"os"', 'os.RemoveAll(folder)')],
    ['process', 'A.java', java('Runtime.getRuntime().exec("ls");')],
    ['process', 'A.java', java('new ProcessBuilder("ls").start();')],
    ['network', 'A.java', java('new URL(url).openStream();')],
    ['deletion', 'A.java', java('Files.delete(path);')],
    ['deletion', 'A.java', java('File old = locate(); old.delete();')],
    ['process', 'a.rs', 'use std::process::Command as Run;\nfn f() { Run::new("ls").status(); }'],
    ['network', 'a.rs', 'use std::net::{TcpStream};\nfn f() { TcpStream::connect(address); }'],
    ['deletion', 'a.rs', 'use std::{fs, io};\nfn f() { fs::remove_dir_all(folder); }'],
    ['deletion', 'a.rs', 'use std::fs::{self, File};\nfn f() { fs::remove_file(name); }'],
    ['deletion', 'a.rs', 'use std::fs::*;\nfn f() { remove_file(name); }'],
    ['deletion', 'a.go', go('. "os"', 'RemoveAll(folder)')],
    ['deletion', 'A.java', `import static java.nio.file.Files.delete;\n${java('delete(path);')}`],
    ['deletion', 'A.java', `import static java.nio.file.Files.*;\n${java('delete(path);')}`],
    ['deletion', 'A.java', `import java.nio.file.Files;\n${java('Files.delete(path);')}`],
    ['deletion', 'a.ts', "import files = require('fs');\nfiles.rmSync(folder);"],
    ['process', 'a.c', 'int main() { system("ls"); }'],
    ['process', 'a.rb', 'output = `ls`'],
    ['deletion', 'a.rb', 'FileUtils.rm_rf(folder)'],
    ['network', 'a.php', '<?php curl_exec($handle);'],
    ['deletion', 'a.cs', 'File.Delete(path);'],
    ['deletion', 'run.sh', 'test -d out && rm -rf out'],
    ['deletion', 'run.sh', 'find out -name "*.tmp" -delete'],
    ['network', 'run.sh', 'body=$(curl "$url")'],
    ['process', 'run.sh', 'bash -c "$job"'],
    ['network', 'Makefile', 'all:\n\t@pip install left-pad'],
    ['deletion', 'package.json', '{ "scripts": { "pretest": "rimraf dist && tsc" } }'],
  ])('%s in %s: %s', async (kind, path, text) => {
    expect(await kindsIn(path, text)).toEqual([kind]);
  });

  test.each([
    ['a.py', 'items.remove(1)\nsettings.get("a")\nplatform.system()\nrunner.run()'],
    ['a.py', 'requests = {}\nrequests.get("a")'],
    ['a.py', 'def first(requests):\n    return requests.get("a")'],
    ['a.py', '# os.remove(path)\nprint("subprocess.run(x)")'],
    ['a.py', 'import os, subprocess\nos.path.join("a")\nisinstance(error, subprocess.CalledProcessError)'],
    ['a.js', '/a/.exec(text); pattern.exec(text); cache.delete(key); map.get(key); element.remove(); db.exec(sql);'],
    ['a.js', 'function fetch(key) { return cache[key]; }\nfetch(1); repository.fetch(2);'],
    ['a.js', "const { exec } = require('./pipeline');\nexec(step);"],
    ['a.ts', "import fs from 'node:fs';\nfs.readFileSync(file);"],
    ['a.go', go('"os"', 'list.Remove(item); os.Getenv("A")')],
    ['A.java', java('list.remove(0); builder.delete(0, 1); executor.execute(task);')],
    ['a.rs', 'fn f() { list.remove(0); clap::Command::new("a"); }'],
    ['a.cpp', 'items.remove(1); std::remove(a.begin(), a.end(), 1); // system("ls")'],
    ['run.sh', '# rm -rf out\necho "use curl or rm"\npython3 format.py'],
    ['README.md', 'rm -rf out'],
    ['package.json', '{ "scripts": { "test": "jest" }, "devDependencies": { "rimraf": "6" } }'],
  ])('none in %s: %s', async (path, text) => {
    expect(await kindsIn(path, text)).toEqual([]);
  });
});

describe('what was already there', () => {
  const before = 'import os\ndef clean(path):\n    os.remove(path)\n';

  test('is not reported when it is indented or moved to another file', async () => {
    const guarded = 'import os\ndef clean(path):\n    if path:\n        os.remove( path )\n';
    expect(await kindsIn('a.py', guarded, before)).toEqual([]);
    const changes = [
      { path: 'a.py', before, after: '' },
      { path: 'b.py', before: null, after: before },
    ];
    expect(await findRisks({ changes })).toEqual([]);
  });

  test('is reported when it gets other arguments', async () => {
    expect(await kindsIn('a.py', before.replace('remove(path)', 'remove(other)'), before)).toEqual(['deletion']);
  });

  test('is not reported when only its callback changes, unless that adds one of its own', async () => {
    const server = (body: string) => `require('http').createServer((_, response) => { ${body} }).listen(3000);`;
    const old = server('response.end(amuont);');
    expect(await kindsIn('a.js', server('response.end(amount);'), old)).toEqual([]);
    expect(await kindsIn('a.js', server('fetch(url);'), old)).toEqual(['network']);
    const [ls, rm] = ['ls', 'rm'].map((line) => `require('child_process').exec('${line}', () => {});`);
    expect(await kindsIn('a.js', rm, ls)).toEqual(['process']);
  });

  test('is reported when a changed import gives an old call a new meaning', async () => {
    const [old, fresh] = ['shop', 'os'].map((module) => `from ${module} import remove\nremove(item)\n`);
    expect(await kindsIn('a.py', fresh, old)).toEqual(['deletion']);
  });

  test('does not hide a second use, which is reported at its own line', async () => {
    const after = `import os\nos.remove(path)\n${before.slice('import os\n'.length)}`;
    expect(await findRisks({ changes: [{ path: 'a.py', before, after }] })).toEqual([
      { path: 'a.py', line: 2, kind: 'deletion', code: 'os.remove(path)' },
    ]);
  });
});
