import { remember } from '../../system/remember';
import type { LineWeights } from './line-weights';
import { calledAs, textAt, type Unit } from './units';
import { identifiersIn } from '../code/words';

const mostHops = 3;
const mostNamesakes = 4;

/**
 * How directly the failing code calls each function that ran: 1 for a call in `origin`, and half for each call
 * between. Calls are followed by name along the lines that ran, which needs no types.
 */
export function followCalls(units: readonly Unit[], ran: LineWeights, origin: string): Map<Unit, number> {
  const byName = new Map<string, Unit[]>();
  for (const unit of units) {
    const { definition, file, lines } = unit;
    if (definition?.kind !== 'function' || !ran.hasAny(file.path, lines)) continue;
    for (const name of calledAs(definition)) remember(byName, name, () => []).push(unit);
  }
  const nearness = new Map<Unit, number>();
  let text = origin;
  for (let hop = 0; hop < mostHops; hop++) {
    const called = [...new Set(identifiersIn(text))]
      .map((name) => byName.get(name) ?? [])
      .flatMap((namesakes) => (namesakes.length > mostNamesakes ? [] : namesakes))
      .filter((unit) => !nearness.has(unit));
    for (const unit of called) nearness.set(unit, 1 / 2 ** hop);
    text = called
      .flatMap(({ file, lines }) =>
        lines.filter((line) => ran.at(file.path, line) > 0).map((line) => textAt(file, line)),
      )
      .join('\n');
  }
  return nearness;
}
