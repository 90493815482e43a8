import { isTestPath } from '../../system/test-paths';
import { escapeRegExp } from '../../system/text';
import type { Codebase, Found } from '../code/codebase';
import { holdsLine } from '../../languages/nodes';
import { enclosingFunction, ranks, wholeFile, windowAround, type Excerpt } from '../selection/excerpt';
import type { LineWeights } from './line-weights';
import { calledAs, headLine, isCode, isConstructor } from './units';

const mostCallers = 5;
/** With more call sites than this, a fix will keep to the function's contract, and the idle ones say nothing. */
const mostIdleSites = 6;
const shortCallerLines = 25;
const linesAround = 3;

/**
 * The places outside tests that call a function, since a fix may have to change them too. Those that the failure `ran`
 * come first. A call that did not run counts if its imports lead to the function, or if no other method has the name.
 */
export async function findCallerPlaces(
  codebase: Codebase,
  { file, definition }: Found,
  ran: LineWeights,
): Promise<Excerpt[]> {
  const [name] = calledAs(definition);
  if (name === undefined) return [];
  const call = new RegExp(`(?<![\\w$])((?:[\\w$]+\\.)*${escapeRegExp(name)})\\s*\\(`);
  const files = (await codebase.mentioning(name, file.path)).filter(({ path }) => !isTestPath(path));
  const namesakes = files.flatMap((other) =>
    other.definitions
      .filter(({ names, kind }) => kind !== 'variable' && names.includes(name))
      .map((item) => ({ other, item })),
  );
  const sites = files.flatMap((other) =>
    other.lines.flatMap((text, index) => {
      const line = index + 1;
      const [, callee] = call.exec(text.slice(0, 400)) ?? [];
      if (callee === undefined || !isCode(other, line) || /^\s*(?:>>>|\.\.\.) /.test(text)) return [];
      const isOwn = other === file && holdsLine(definition, line);
      const isDefinition = namesakes.some((each) => each.other === other && headLine(other, each.item) === line);
      const hasRun = ran.at(other.path, line) > 0;
      return isOwn || isDefinition ? [] : [{ other, line, hasRun, callee }];
    }),
  );
  const home = isConstructor(definition) ? definition.parent : definition;
  const idle = [];
  for (const site of sites.filter(({ hasRun }) => !hasRun).slice(0, 10 * mostIdleSites)) {
    const isMeant = home?.parent
      ? namesakes.length === 1
      : (await codebase.find(site.other, site.callee))?.definition === home;
    if (isMeant) idle.push(site);
  }
  return [...sites.filter(({ hasRun }) => hasRun), ...(idle.length > mostIdleSites ? [] : idle)]
    .slice(0, mostCallers)
    .map(({ other, line, hasRun }) => {
      const caller = enclosingFunction(other, line);
      const around = windowAround(line, linesAround, caller ?? wholeFile(other));
      const head = caller && headLine(other, caller);
      const isWhole = caller && hasRun && caller.end - caller.start < shortCallerLines;
      return {
        file: other,
        sizes: isWhole ? [caller, around] : [around],
        along: head ? [{ start: head, end: head }] : [],
        rank: ranks.nearCaller,
        name: caller?.names[0],
        why: hasRun || ran.size === 0 ? `calls ${name}` : `also calls ${name}, though not in this failure`,
        leads: true,
      };
    });
}
