import { remember } from '../../system/remember';
import { escapeRegExp } from '../../system/text';
import type { SourceFile } from '../code/codebase';
import { languageOf } from '../../languages';
import type { LineWeights } from './line-weights';
import type { ExecutedLines } from './suspects';
import type { TermFinder } from './terms';
import { isCode, isFunctionUnit, textAt, type Unit } from './units';
import { identifiersIn } from '../code/words';

/** Lines that give a name its value: a constant or an attribute. */
interface Assignments {
  readonly unit: Unit;
  readonly lines: readonly number[];
  /** Set on an object, and so read through a dot. */
  readonly isMember: boolean;
}

type ReadingLine = { readonly file: SourceFile; readonly line: number; readonly weight: number };

const mostHops = 3;
const mostNamesakes = 4;
const inheritedShare = { constant: 0.8, attribute: 0.4, throughClass: 0.25 };
/** A table is as suspect as this many lines, however long it is. */
const linesOfSuspicion = 6;
const assignment =
  /^\s*(?:(?:export|static|readonly|private|protected|public|const|let|var|enum)\s+)*((?:[\w$]+\.)*?)#?([\w$]+)(?:\[[^\]]*\])?\s*(?:(?::[^=]+)?[+|]?=(?![=>])|\.(?:update|append|extend|add|push|set)\(|\{$)/;

const depthOf = (text: string): number => text.search(/\S/);

/** A statement goes on while lines are indented further or close a bracket. */
function statementAt({ file, lines, definition }: Unit, index: number): readonly number[] {
  if (definition?.kind === 'variable' && index === 0) return lines;
  const indent = depthOf(textAt(file, lines[index] ?? 0));
  let end = index + 1;
  for (; end < lines.length; end++) {
    const text = textAt(file, lines[end] ?? 0);
    if (text.trim() !== '' && depthOf(text) <= indent && !(depthOf(text) === indent && /^\s*[)\]}]/.test(text))) break;
  }
  return lines.slice(index, end);
}

/** The statements of a unit that set a name which other units can read. */
function* assignmentsIn(unit: Unit, ran: LineWeights, loaded: readonly number[]): Generator<[string, Assignments]> {
  const { file, definition, lines } = unit;
  const isInClass = [definition, definition?.parent].some((holder) => holder?.kind === 'class');
  // A local variable is shown with its function. JavaScript keeps constants in functions that run once.
  const keepsConstants = languageOf(file.path)?.name === 'javascript';
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? 0;
    const [, owner, name] = assignment.exec(textAt(file, line)) ?? [];
    if (name === undefined) continue;
    const isShared = ran.at(file.path, line) > 0 ? owner : loaded.includes(line) && (owner || keepsConstants);
    if (isFunctionUnit(unit) && !isShared) continue;
    const statement = statementAt(unit, index);
    yield [name, { unit, lines: statement, isMember: owner !== '' || isInClass }];
    index += statement.length - 1;
  }
}

function findBindings(units: readonly Unit[], ran: LineWeights, loading: ExecutedLines): Map<string, Assignments[]> {
  const bindings = new Map<string, Assignments[]>();
  for (const unit of units) {
    const loaded = unit.lines.filter((line) => loading.get(unit.file.path)?.has(line));
    for (const [name, binding] of assignmentsIn(unit, ran, loaded)) remember(bindings, name, () => []).push(binding);
  }
  return bindings;
}

/** Each name that the lines read, with the weight of the heaviest line that reads it. */
function namesRead(readers: readonly ReadingLine[]): (ReadingLine & { name: string; isDotted: boolean })[] {
  const reads = new Map<string, ReadingLine & { name: string; isDotted: boolean }>();
  for (const reader of readers) {
    const text = textAt(reader.file, reader.line);
    for (const name of isCode(reader.file, reader.line) ? identifiersIn(text) : []) {
      const word = escapeRegExp(name);
      const isDotted =
        text.includes(`.${name}`) || text.includes(`#${name}`) || new RegExp(`['"]${word}['"]`).test(text);
      const key = `${reader.file.path}\0${name}\0${isDotted}`;
      if (reader.weight > (reads.get(key)?.weight ?? 0)) reads.set(key, { ...reader, name, isDotted });
    }
  }
  return [...reads.values()];
}

/**
 * A constant is never executed by a test, and an attribute is set by every test alike. So each takes its weight from
 * the suspect lines that read it, and passes it on to what it is made of.
 */
export function followData(
  units: readonly Unit[],
  weights: LineWeights,
  loading: ExecutedLines,
  words: { readonly finder: TermFinder; readonly fits: ReadonlyMap<Unit, number> },
): void {
  const bindings = findBindings(units, weights, loading);
  const attributesOf = new Map<string, Assignments[]>();
  for (const binding of [...bindings.values()].flat()) {
    const { kind, parent } = binding.unit.definition ?? {};
    const [name] = kind === 'variable' && parent ? parent.names : [];
    if (name !== undefined) remember(attributesOf, name, () => []).push(binding);
  }
  const running = new Set(
    units.filter(({ file, lines }) => weights.hasAny(file.path, lines)).map(({ definition }) => definition?.parent),
  );
  const likelihood = ({ unit }: Assignments, reader: SourceFile): number =>
    Number(unit.file === reader) + Number(running.has(unit.definition?.parent)) + 3 * (words.fits.get(unit) ?? 0);

  const given = new Map<Assignments, number>();
  let readers = units.flatMap(({ file, lines }) =>
    lines.map((line) => ({ file, line, weight: weights.at(file.path, line) })).filter(({ weight }) => weight > 0),
  );
  for (let hop = 0; hop < mostHops; hop++) {
    const reads = namesRead(readers);
    readers = [];
    const give = (binding: Assignments, weight: number): void => {
      if (weight <= (given.get(binding) ?? 0)) return;
      given.set(binding, weight);
      const { file } = binding.unit;
      const thin = Math.min(1, linesOfSuspicion / binding.lines.length);
      const matches = thin < 1 ? binding.lines.filter((line) => words.finder.termsIn(textAt(file, line)).size > 0) : [];
      for (const line of binding.lines) weights.raise(file.path, line, weight * thin);
      for (const line of matches)
        weights.raise(file.path, line, weight * Math.min(1, linesOfSuspicion / matches.length));
      for (const line of binding.lines.slice(0, 200)) readers.push({ file, line, weight: weights.at(file.path, line) });
    };
    for (const { file, name, isDotted, weight } of reads) {
      const inReach = (bindings.get(name) ?? []).filter(({ unit, isMember }) => {
        if (isDotted) return true;
        return unit.file === file
          ? !isMember || hop > 0
          : file.imports.some(({ local }) => local === name || local === '*');
      });
      const likeliest = inReach.sort((a, b) => likelihood(b, file) - likelihood(a, file)).slice(0, mostNamesakes);
      for (const [place, binding] of likeliest.entries()) {
        const isAttribute = binding.isMember && isFunctionUnit(binding.unit);
        give(binding, (weight * (isAttribute ? inheritedShare.attribute : inheritedShare.constant)) / (1 + place / 2));
      }
      for (const binding of attributesOf.get(name) ?? []) give(binding, weight * inheritedShare.throughClass);
    }
  }
}
