import type { KnownName } from '../spelling/closest';
import { nameSet, namesUnder, type NameTable } from '../spelling/vocabulary';
import { pythonHabits, pythonNameHabits } from './habits';
import type { KnownLanguage } from './language';
import { builtinNames, namesByModule, namesByType, standardModuleNames } from './python-library';

export const standardModules = nameSet(standardModuleNames);

/** Of a dotted name, the first part counts. */
export const isStandardModule = (module: string): boolean => standardModules.has(module.split('.')[0] ?? '');

const conventionalNames = nameSet(`
  self cls np pd plt sns tf nn sp tk ttk dt ET numpy pandas torch scipy requests yaml pytest django flask httpx
  dataclass field fields asdict Enum IntEnum auto Decimal Fraction ABC abstractmethod contextmanager suppress
  StringIO BytesIO pprint Queue Mock MagicMock patch TestCase itemgetter attrgetter urlparse urlopen ArgumentParser
  Flask FastAPI BaseModel Field DataFrame request jsonify render redirect models settings
  xrange unicode basestring raw_input unichr long`);
// Modules whose names people import one by one.
const takenApart = 'collections copy datetime functools itertools math pathlib random statistics time typing uuid';
const importedNames = nameSet([...nameSet(takenApart)].map((module) => namesByModule[module]).join(' '));

/** The built-in type of each kind of value. */
export const pythonTypes: Partial<Record<string, string>> = { text: 'str', list: 'list', set: 'set', mapping: 'dict' };

export const knownPython: KnownLanguage = {
  title: 'Python',
  builtIns: [...nameSet(`${builtinNames} __name__ __file__ __doc__`)].map((name) => ({
    name,
    builtIn: true,
    callable: !/^(?:True|False|None|Ellipsis|NotImplemented|__.*)$/.test(name),
  })),
  habits: pythonHabits,
  nameHabits: pythonNameHabits,
  isWellKnown: (name) => standardModules.has(name) || conventionalNames.has(name) || importedNames.has(name),
  membersOfModule: standardModuleMembers,
  membersOfLibrary: (dotted) =>
    dotted.endsWith('()') ? standardTypeMembers(dotted.slice(0, -2)) : standardModuleMembers(dotted),
  membersOfKind: (kind) => standardTypeMembers(pythonTypes[kind] ?? ''),
};

function listedUnder(table: NameTable, key: string): KnownName[] | undefined {
  const names = namesUnder(table, key);
  return names && [...names].map((name) => ({ name, builtIn: true }));
}

function standardModuleMembers(module: string): KnownName[] | undefined {
  return listedUnder(namesByModule, module.replace(/^(?:posix|nt)path$/, 'os.path'));
}

export function standardTypeMembers(type: string): KnownName[] | undefined {
  return listedUnder(namesByType, (type.split('.').at(-1) ?? '').replace(/^(?:Posix|Windows|Root)/, ''));
}

/** What Python 3 removed, as `old>new`, by a pattern for the module or class that the error names. */
const successors: readonly (readonly [RegExp, string])[] = [
  [/[cC]onfig[pP]arser'/, 'readfp>read_file SafeConfigParser>ConfigParser'],
  [/'inspect'/, 'getargspec>getfullargspec'],
  [/'base64'/, 'encodestring>encodebytes decodestring>decodebytes'],
  [/'time'/, 'clock>perf_counter'],
  [/Thread'/, 'isAlive>is_alive'],
  [/array'/, 'tostring>tobytes fromstring>frombytes'],
  [/Element(?:Tree)?'/, 'getiterator>iter'],
  [
    /' object/,
    `assertEquals>assertEqual assertNotEquals>assertNotEqual assertAlmostEquals>assertAlmostEqual assert_>assertTrue
    assertNotAlmostEquals>assertNotAlmostEqual assertRegexpMatches>assertRegex assertNotRegexpMatches>assertNotRegex
    assertRaisesRegexp>assertRaisesRegex assertItemsEqual>assertCountEqual failUnless>assertTrue failIf>assertFalse
    failUnlessEqual>assertEqual failIfEqual>assertNotEqual failUnlessRaises>assertRaises`,
  ],
];

export function standardSuccessor(name: string, message: string): string | undefined {
  const pairs = successors.flatMap(([owner, names]) => (owner.test(message) ? [...nameSet(names)] : []));
  return pairs.find((pair) => pair.startsWith(`${name}>`))?.slice(name.length + 1);
}
