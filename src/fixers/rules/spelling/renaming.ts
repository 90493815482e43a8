import { splitWords } from '../../../context/code/words';
import { nameSet } from './vocabulary';

const groupsOf = (text: string): ReadonlySet<string>[] => text.split(/[|\n]/).map(nameSet);

// Each group lists words that say the same in a name.
const sameWords = groupsOf(`
  get fetch retrieve find lookup | calculate calc compute | create make build | remove delete del | initialize init | config cfg conf configuration
  message msg | quantity qty | number num | index idx | amount amt | description desc | address addr | password pwd passwd
  temporary tmp | directory dir folder | error err | request req | response resp res | result res | value val | parameter param
  parameters params | arguments args | options opts | context ctx | connection conn | database db | image img | length len | count cnt
  average avg mean | maximum max | minimum min | previous prev | current cur curr | source src | destination dest dst | button btn
  information info | string str | format fmt | percent pct percentage | seconds secs sec | identifier id | position pos | user usr
  environment env | document doc | account acct | category cat | department dept | latitude lat | longitude lon lng | temperature temp
  application app | repository repo | statistics stats | callback cb | command cmd | reference ref | transaction txn tx | customer cust
  as to | load read | output out | reverse reversed | column col | attribute attr | extension ext | separator sep | iterations iters | organization org
  warning warn | authentication auth | specification spec | coordinates coords | dictionary dict | characters chars
  character char | expression expr | variable var | function func fn | package pkg | library lib | frequency freq | sequence seq`);
const sameNames = groupsOf(`
  email emailaddress | phone phonenumber telephone | zip zipcode | postcode postalcode | name fullname | lastname surname
  total totalamount totalprice totalcost | path filepath | created createdat | updated updatedat`);
const fillers = nameSet('get is calculate do my the current value list data obj object info');
/** With these, the order of the words is the meaning: `celsius_to_fahrenheit`. */
const directed = nameSet('to from by per of in into for on over as before after than and or');
export const unitWords = nameSet(`
  s ms ns seconds secs sec minutes mins hours days weeks months years millis cents pence percent pct px kb mb gb bytes kg g lb
  lbs km m cm mm miles c f celsius fahrenheit usd eur gbp utc deg rad`);
/** What is measured in one of these is seldom measured in another, so the word adds nothing. */
const soleUnits = nameSet('hz bpm dpi fps rpm');
/** Words that make a name mean another thing. */
const qualifiers = nameSet(`
  min max minimum maximum not no non un anti all any many each every batch bulk multi first last next previous prev old new
  original legacy deprecated raw net gross start end begin left right top bottom upper lower low high inner outer input output
  source src target dest parent child sub avg average mean sum count num number rate ratio range limit index id ids key keys
  type kind name size length history log draft temp tmp test mock fake dry force hard soft unsafe async sync reverse reversed
  inverse default base initial final unit daily weekly monthly annual yearly hourly active inactive pending failed expired
  billing shipping home work public private admin local remote backup hash hashed error errors date time url path file dir
  without except only if cancel undo skip ignore has can should v set add remove delete clear reset check validate is`);

const sameWord = (a: string, b: string): boolean => a === b || sameWords.some((set) => set.has(a) && set.has(b));
const isAmong = (word: string, words: Iterable<string>): boolean => [...words].some((other) => sameWord(word, other));

/** `outdir` and `output_dir`. */
function isRunTogether(
  [joined = '', ...rest]: readonly string[],
  [first = '', second, third]: readonly string[],
): boolean {
  if (rest.length > 0 || second === undefined || third !== undefined || joined === first + second) return false;
  return [...joined].some((_, cut) => sameWord(joined.slice(0, cut), first) && sameWord(joined.slice(cut), second));
}

/** `count_words` and `word_count`, where the noun loses its plural as it moves. */
function isTurnedRound(words: readonly string[], others: readonly string[]): boolean {
  const singular = (list: readonly string[]): string => list.map((word) => word.replace(/s$/, '')).join(' ');
  const isCount = words.some((word) => /^(?:count|total|sum|list)$/.test(word));
  return isCount && words.length === 2 && singular(words) === singular(others.toReversed());
}

/**
 * Whether two names say the same in other words: another order, an abbreviation, a filler such as `get`, or a word
 * of `context`, which names the object or the arguments.
 */
export function saysTheSame(written: string, meant: string, context: readonly string[]): boolean {
  const [words, others] = [splitWords(written), splitWords(meant)];
  const [joined, otherJoined] = [words.join(''), others.join('')];
  const isWordForWord =
    words.length === others.length && words.every((word, index) => sameWord(word, others[index] ?? ''));
  if (isWordForWord || sameNames.some((set) => set.has(joined) && set.has(otherJoined))) return joined !== otherJoined;
  if (isRunTogether(words, others) || isRunTogether(others, words) || isTurnedRound(words, others)) return true;
  return addsNothing(words, others, context);
}

/** Whether the words that only one of two names has leave its meaning as it is. */
function addsNothing(words: readonly string[], others: readonly string[], context: readonly string[]): boolean {
  const extra = words.filter((word) => !isAmong(word, others));
  const otherExtra = others.filter((word) => !isAmong(word, words));
  const differing = [...extra, ...otherExtra];
  const isExchange = extra.length > 0 && otherExtra.length > 0;
  const isFiller = (word: string): boolean => isAmong(word, fillers);
  const isById = differing.join(' ') === 'by id' && /^(?:get|find|fetch|load|delete|remove)$/.test(words[0] ?? '');
  if ((isById && !isExchange) || soleUnits.has(differing.join(' '))) return true;
  if ([...words, ...others].some((word) => directed.has(word) || /\d/.test(word))) return false;
  if (extra.length === words.length || words.every(isFiller) || others.every(isFiller)) return false;
  // `is_admin` is a flag, which `admin_list` is not.
  if (isExchange) return !differing.includes('is') && differing.every(isFiller);
  const contextWords = context.flatMap(splitWords).flatMap((word) => [word, word.replace(/s$/, '')]);
  const repeatsContext = (word: string): boolean =>
    contextWords.includes(word) && !qualifiers.has(word) && !unitWords.has(word);
  return differing.every((word) => isFiller(word) || repeatsContext(word));
}

/** The words that only the written name has, and those that only the other has. */
export function compareWords(written: string, name: string): { dropped: string[]; added: string[] } {
  const [words, others] = [splitWords(written), splitWords(name)];
  return {
    dropped: words.filter((word) => !others.includes(word)),
    added: others.filter((word) => !words.includes(word)),
  };
}

/** The words that `longer` adds to `shorter`. Undefined when it is not an extension of it. */
export function addedWords(shorter: string, longer: string): string[] | undefined {
  const { dropped, added } = compareWords(shorter, longer);
  return splitWords(shorter).length > 0 && dropped.length === 0 && added.length > 0 ? added : undefined;
}

/** Whether `longer` is `shorter` with one more word that need not change its meaning. */
export function merelyExtends(shorter: string, longer: string, side: 'start' | 'end'): boolean {
  const [word, another] = addedWords(shorter, longer) ?? [];
  if (word === undefined || another !== undefined || splitWords(longer).at(side === 'start' ? 0 : -1) !== word)
    return false;
  return !qualifiers.has(word) && !unitWords.has(word) && !directed.has(word) && !/\d/.test(word);
}

export const isQualifier = (word: string): boolean => qualifiers.has(word);
