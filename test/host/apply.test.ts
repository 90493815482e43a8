import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { applyInEditor } from '../../src/editor/review/apply';
import { snapshotProject } from '../../src/editor/workspace';
import * as patches from '../../src/patch';
import type { Edit } from '../../src/patch/patch';

const root = realpathSync(vscode.workspace.workspaceFolders![0].uri.fsPath);
const full = (name: string) => path.join(root, name);
const change = (name: string): Edit => ({ kind: 'replace', path: name, search: 'old', replace: 'new' });
const propose = (...edits: Edit[]) => patches.patchFromEdits(snapshotProject(root), edits);
const accept = (patch: patches.Patch) => applyInEditor(root, patch);

async function typeInto(name: string, position: vscode.Position, text: string) {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(full(name)));
  await editor.edit((builder) => builder.insert(position, text));
  return editor.document;
}

describe('Accept', () => {
  const samples = {
    crlf: Buffer.from('one\r\nold\r\n'),
    mixed: Buffer.from('one\r\nold\nthree\r\n'),
    bom: Buffer.from('\uFEFFone\nold'),
    cp1252: Buffer.from('caf\xe9 \x80\nold\n', 'latin1'),
  };
  for (const [kind, bytes] of Object.entries(samples)) {
    it(`and Undo keep every other byte and the mode of an open ${kind} file`, async () => {
      const name = `${kind}.txt`;
      writeFileSync(full(name), bytes);
      chmodSync(full(name), 0o750);
      await vscode.window.showTextDocument(vscode.Uri.file(full(name)));
      const { patch } = await accept(await propose(change(name)));
      assert.equal(readFileSync(full(name), 'latin1'), bytes.toString('latin1').replace('old', 'new'));
      assert.equal(statSync(full(name)).mode & 0o777, 0o750);
      await accept(patches.reversePatch(patch));
      assert.deepEqual(readFileSync(full(name)), bytes);
    });
  }

  it('creates, deletes and renames files, and Undo takes it all back', async () => {
    writeFileSync(full('gone.txt'), 'gone\n');
    writeFileSync(full('from.txt'), 'moved\n');
    const edits: Edit[] = [
      { kind: 'create', path: 'deep/made.txt', text: 'made\n' },
      { kind: 'delete', path: 'gone.txt' },
      { kind: 'rename', path: 'from.txt', to: 'to.txt' },
    ];
    const present = () => ['deep/made.txt', 'gone.txt', 'from.txt', 'to.txt'].filter((name) => existsSync(full(name)));
    const { patch } = await accept(await propose(...edits));
    assert.deepEqual(present(), ['deep/made.txt', 'to.txt']);
    await accept(patches.reversePatch(patch));
    assert.deepEqual(present(), ['gone.txt', 'from.txt']);
  });

  it('merges with unsaved typing, and saves no other file', async () => {
    writeFileSync(full('merged.txt'), 'one\ntwo\nold\n');
    writeFileSync(full('other.txt'), 'other\n');
    const patch = await propose(change('merged.txt'), { kind: 'create', path: 'beside.txt', text: 'beside\n' });
    await typeInto('merged.txt', new vscode.Position(0, 0), 'mine\n');
    const other = await typeInto('other.txt', new vscode.Position(0, 0), 'unsaved ');
    assert.equal((await accept(patch)).moved, true);
    assert.equal(readFileSync(full('merged.txt'), 'utf8'), 'mine\none\ntwo\nnew\n');
    assert.equal(readFileSync(full('beside.txt'), 'utf8'), 'beside\n');
    assert.deepEqual([other.isDirty, readFileSync(full('other.txt'), 'utf8')], [true, 'other\n']);
    await other.save();
  });

  it('changes no file when the user has typed on a patched line', async () => {
    for (const name of ['first.txt', 'second.txt']) writeFileSync(full(name), 'old\n');
    const patch = await propose(change('first.txt'), change('second.txt'));
    const document = await typeInto('second.txt', new vscode.Position(0, 3), ' and mine');
    await assert.rejects(accept(patch), /second\.txt was edited/);
    assert.deepEqual([readFileSync(full('first.txt'), 'utf8'), document.getText()], ['old\n', 'old and mine\n']);
    await document.save();
  });
});
