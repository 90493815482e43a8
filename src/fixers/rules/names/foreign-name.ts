import { callOf } from '../code/calls';
import { fillForm, replaceNode } from '../code/node-edits';
import { methodAround } from '../code/syntax';
import { nodeAt } from '../code/trees';
import { formOf } from '../known/habits';
import { isImportable } from '../project-names';
import type { Rule } from '../rule';
import { scopeOf } from '../scopes/scopes';
import { inPlaces } from '../wording';
import { findUndefinedName } from './undefined-name';

/** Another language's word: `null` in Python, `len(rows)` in JavaScript. */
export const foreignName: Rule = async (input) => {
  const found = await findUndefinedName(input);
  if (!found) return undefined;
  const { name, code, unbound, failing } = found;
  const rewritten = [failing, ...unbound.filter((use) => use !== failing)].map((use) => {
    const node = nodeAt(code, use);
    const call = callOf(node);
    if (code.isPython && node.parent?.text === 'console.log') return replaceNode(node.parent, 'print');
    const form = formOf(code.language.nameHabits, name, call?.positional.length);
    if (
      form === undefined ||
      (form === 'this' && !methodAround(node)) ||
      (form === 'self') !== (scopeOf(form, use.scope) !== undefined)
    )
      return undefined;
    return call && form.includes('$') ? fillForm(form, call.node, undefined, call.positional) : replaceNode(node, form);
  });
  const [first] = rewritten;
  if (!first || (name !== 'self' && (await isImportable(input.codebase, input.file, name)))) return undefined;
  const edits = rewritten.filter((edit) => edit !== undefined);
  return {
    rootCause: `\`${name}\` comes from another language: ${code.language.title} writes \`${first.replacements[0]?.text}\`${inPlaces(edits.length)}.`,
    edits,
  };
};
