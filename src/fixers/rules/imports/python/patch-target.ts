import path from 'node:path';
import type { SourceFile } from '../../../../context/code/codebase';
import { callTypes, nodeTypes } from '../../../../languages';
import { descendantsOf } from '../../../../languages/nodes';
import type { SyntaxNode } from '../../../../languages/syntax';
import { readCall } from '../../code/calls';
import { lookupByText } from '../../code/lookups';
import { replaceNode } from '../../code/node-edits';
import { lettersOf, plainText } from '../../code/syntax';
import { codeOf } from '../../code/trees';
import { lookUp } from '../../flow/members';
import { valuesOfModule } from '../../flow/modules';
import { ofKind, type Value } from '../../flow/values';
import { shapeOf } from '../../members/shapes';
import { answer, type Option } from '../../options';
import { readMessage, type ProjectInput, type ProjectRule } from '../../rule';
import { occurrencesOf } from '../../scopes/occurrences';
import type { KnownName } from '../../spelling/closest';
import { isPlainMisspelling, meantName, nearNames } from '../../spelling/meant-name';
import { isSideFile } from '../side-files';
import { moduleNameOf, stemOf } from './module-names';
import { modulesNamed } from './project-modules';
import { SearchPath } from './search-path';

/** The text in `patch("a.b.c")`, or in `patch.object(owner, "c")`. */
interface MockTarget {
  readonly node: SyntaxNode;
  readonly parts: readonly string[];
  readonly owner?: SyntaxNode;
}

/** The first part of a target that is not there, what lacks it, and the names that this has. */
interface Gap {
  readonly at: number;
  readonly holder?: Value;
  readonly names: readonly KnownName[];
}

interface CorrectedTarget {
  readonly parts: readonly string[];
  readonly sure: boolean;
}

const messages = [
  /(?:does not have the|has no) attribute '(?<name>\w+)'/,
  /No module named '(?:[\w.]+\.)?(?<name>\w+)'/,
];
const patcher = /(?:^|\.)patch(?:\.object)?$|^monkeypatch\.setattr$/;

/** A misspelt or moved target of `mock.patch` or `monkeypatch.setattr`. A decorator fails in no frame of the project. */
export const patchTarget: ProjectRule = async (input) => {
  const { failure } = input;
  const isPatching =
    failure.language === 'python' && /\b(?:mock|monkeypatch)\.py\b|\bpatch[(.]|monkeypatch\./.test(failure.text);
  const { name } = isPatching ? readMessage(failure, messages) : {};
  if (name === undefined) return undefined;
  const broken: { target: MockTarget; corrections: CorrectedTarget[] }[] = [];
  for (const target of await targetsNaming(input, name)) {
    const gap = await findGap(input, target);
    if (gap && target.parts[gap.at] === name)
      broken.push({ target, corrections: await correctionsOf(input, target, gap) });
  }
  const first = broken.find(({ target }) => codeOf(target.node).file === input.file) ?? broken[0];
  if (!first) return undefined;
  const written = first.target.parts.join('.');
  const options = first.corrections.map(({ parts, sure }): Option => {
    const edits = broken.flatMap(({ target, corrections }) => {
      const [only, another] = corrections.filter((other) => other.sure);
      const corrected =
        target.parts.join('.') === written && target.owner?.text === first.target.owner?.text
          ? parts
          : !another && only?.parts;
      return corrected ? replaceNode(lettersOf(target.node), corrected.join('.')) : [];
    });
    const meant = parts.join('.');
    return { label: `Patch \`${meant}\``, reason: `it is \`${meant}\``, sure, edits: () => edits };
  });
  return answer(`There is no \`${written}\` to patch`, options);
};

async function targetsNaming({ codebase, flow, file }: ProjectInput, name: string): Promise<MockTarget[]> {
  const targets: MockTarget[] = [];
  for (const other of await codebase.mentioning(name, file?.path ?? 'conftest.py')) {
    const code = other.text.includes('patch') ? await flow.trees.of(other) : undefined;
    for (const { callee, positional, keywords } of descendantsOf(code?.root, ...callTypes).map(readCall)) {
      if (!patcher.test(callee.text) || keywords.has('create') || keywords.has('raising')) continue;
      const [owner, node] = plainText(positional[0]) === undefined ? positional : [undefined, positional[0]];
      const parts = plainText(node)?.split('.') ?? [];
      if (node && parts.includes(name) && parts.every((part) => /^\w+$/.test(part)))
        targets.push({ node, parts, owner });
    }
  }
  return targets;
}

/** Undefined when the whole target is there, or leads out of sight. */
async function findGap(input: ProjectInput, { node, parts, owner }: MockTarget): Promise<Gap | undefined> {
  const { codebase, flow } = input;
  const code = codeOf(node);
  let holders = owner ? await flow.valuesOf(owner) : [];
  for (const [at, name] of parts.entries()) {
    const module = parts.slice(0, at + 1).join('.');
    if (!owner && (await codebase.resolve(code.file, module)).length > 0) {
      holders = await valuesOfModule(flow, code, module);
      continue;
    }
    const [holder, another] = holders;
    if (!holder && !owner) {
      // A folder with no `__init__.py` has nothing but modules.
      const inside = await modulesInside(input, code.file, parts.slice(0, at));
      if (inside.includes(name)) continue;
      return { at, names: inside.map((other) => ({ name: other })) };
    }
    if (!holder || another) return undefined;
    const lookup = lookupByText({ node, name, nameNode: node, receiver: node, space: 'attribute' });
    const { names, complete } = await shapeOf(flow, holder, lookup);
    if (!names.some((other) => other.name === name)) return complete ? { at, holder, names } : undefined;
    holders = await lookUp(flow, holders, lookup);
    if (holders.length === 0) return undefined;
  }
  return undefined;
}

async function modulesInside(input: ProjectInput, file: SourceFile, folder: readonly string[]): Promise<string[]> {
  const search = await SearchPath.of(input);
  const modules = (await modulesNamed(input.codebase, file)).map((other) => moduleName(search, other).split('.'));
  const inside = modules.filter((parts) => folder.every((part, index) => parts[index] === part));
  return [...new Set(inside.flatMap((parts) => parts[folder.length] ?? []))];
}

const moduleName = (search: SearchPath, file: string): string => search.absoluteName(file) ?? moduleNameOf(file);

async function correctionsOf(input: ProjectInput, target: MockTarget, gap: Gap): Promise<CorrectedTarget[]> {
  const { node, parts } = target;
  const use = { name: parts[gap.at] ?? '', role: 'type', source: codeOf(node).file } as const;
  const match = meantName(use, gap.names);
  const moved = target.owner || (match && isPlainMisspelling(match)) ? [] : await newHomes(input, target, gap);
  const isSure = moved.length === 0 && match !== undefined && match.kind !== 'reversed' && match.kind !== 'capital';
  const near = (match ? [match.candidate.name] : nearNames(use, gap.names)).map((name) => ({
    parts: parts.with(gap.at, name),
    sure: isSure,
  }));
  const whole: CorrectedTarget[] = [];
  for (const correction of [...moved.map((other) => ({ parts: other, sure: !match })), ...near]) {
    if (!(await findGap(input, { ...target, parts: correction.parts }))) whole.push(correction);
  }
  return whole;
}

/** The targets that reach the same module or name where it now is. */
async function newHomes(input: ProjectInput, { node, parts }: MockTarget, { at, holder }: Gap): Promise<string[][]> {
  const { codebase, flow } = input;
  const { file } = codeOf(node);
  const [name = '', ...rest] = parts.slice(at);
  if (holder && holder.kind !== 'module') return [];
  const search = await SearchPath.of(input);
  const modules = rest.length > 0 ? await modulesNamed(codebase, file, (last) => last === name) : [];
  if (modules.length > 0) return modules.map((other) => [...moduleName(search, other).split('.'), ...rest]);
  if (!holder) return [];

  // The module has gone from `from mail import send` to `mail.send`.
  const receivers = descendantsOf(holder.code.root, ...nodeTypes('member')).filter(
    ({ text }) => /^[\w.]+$/.test(text) && text.endsWith(`.${name}`),
  );
  const through = new Set<string>();
  for (const { text, firstNamedChild } of receivers) {
    const values = await flow.valuesOf(firstNamedChild ?? undefined);
    if (
      ofKind(values, 'module').length + ofKind(values, 'library').length > 0 &&
      holder.code.file.imports.some(({ local }) => text.startsWith(`${local}.`))
    )
      through.add(text);
  }
  if (through.size > 0) return [...through].map((text) => [...parts.slice(0, at), ...text.split('.'), ...rest]);

  // A patch takes effect only in the module through which the name is looked up.
  const users = (await codebase.mentioning(name, file.path)).filter((other) => !isSideFile(other.path));
  const homes: string[][] = [];
  for (const user of users) {
    const mentions = (await occurrencesOf(user)).filter((other) => other.name === name);
    const isBound = mentions.some(({ binding, scope }) => binding && scope.kind === 'module');
    const isReached = users.some(({ text }) => text.includes(`${path.posix.basename(stemOf(user.path))}.${name}`));
    if (isBound && (users.length === 1 || isReached || mentions.some(({ binding }) => !binding)))
      homes.push([...moduleName(search, user.path).split('.'), name, ...rest]);
  }
  return homes;
}
