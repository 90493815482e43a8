import { Codebase } from '../../context/code/codebase';
import { whyNotPatchable } from '../../context/patchable';
import { patchFromTexts } from '../../patch';
import type { Fixer } from '../fixer';
import { misspeltImport } from './misspelt-import';
import { misspeltMember } from './misspelt-member';
import { misspeltName } from './misspelt-name';
import type { Rule, RuleFix } from './rule';

const rules: readonly Rule[] = [misspeltName, misspeltImport, misspeltMember];

/** Fixes everyday slips with no model. */
export const rulesFixer: Fixer = {
  name: 'rules',
  async *propose({ project, failure, place }, signal) {
    if (!place) return;
    const codebase = new Codebase(project, signal);
    const file = await codebase.open(place.path);
    if (!file) return;
    for (const rule of rules) {
      const fix = await rule({ failure, codebase, file, line: place.line });
      if (!fix || (await whyNotPatchable(project, fix.file.path))) continue;
      const patch = await patchFromTexts(project, new Map([[fix.file.path, applyReplacements(fix)]]));
      const manualChecks = [`Run it again, and check that the result is what ${fix.file.path} should give.`];
      yield { diagnosis: { rootCause: fix.rootCause, manualChecks }, patch };
    }
  },
};

function applyReplacements({ file, replacements }: RuleFix): string {
  let result = '';
  let position = 0;
  for (const { start, end, text } of replacements.toSorted((a, b) => a.start - b.start)) {
    if (start < position) continue;
    result += file.text.slice(position, start) + text;
    position = end;
  }
  return result + file.text.slice(position);
}
