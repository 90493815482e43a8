import { readMessage } from '../rule';
import { keysListing, type NameTable } from '../spelling/vocabulary';
import { commandText, pythonArguments, type EnvironmentInput, type EnvironmentRule } from './rule';

const addedIn: NameTable = {
  '3.10': 'itertools.pairwise typing.ParamSpec typing.TypeAlias typing.TypeGuard contextlib.aclosing types.NoneType',
  '3.11':
    'tomllib typing.Self typing.Never typing.NotRequired typing.Required typing.assert_never enum.StrEnum datetime.UTC asyncio.TaskGroup asyncio.timeout contextlib.chdir',
  '3.12': 'itertools.batched typing.override math.sumprod',
  '3.13': 'typing.ReadOnly typing.TypeIs warnings.deprecated copy.replace',
};
const removedIn: NameTable = {
  '3.12': 'asynchat asyncore distutils imp smtpd',
  '3.13': 'aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nntplib pipes sndhdr sunau telnetlib uu xdrlib',
};
const messages = [
  /^No module named '(?<module>\w+)'/,
  /^cannot import name '(?<name>\w+)' from '(?<module>\w+)'/,
  /^module '(?<module>\w+)' has no attribute '(?<name>\w+)'/,
];
const unionOfTypes = /^unsupported operand type\(s\) for \|: '(?:type|types\.GenericAlias)' and '(?:type|NoneType)'/;

/** Sound code under a Python that is too old or too new for it. */
export const wrongPythonVersion: EnvironmentRule = (input) => {
  const { module, name } = readMessage(input.failure, messages);
  const feature = name === undefined ? module : `${module}.${name}`;
  const [added, removed] = [addedIn, removedIn].map((table) => keysListing(table, feature ?? '')[0]);
  const [what, version] = added ? [`\`${feature}\``, added] : (newerSyntax(input) ?? []);
  if (version !== undefined) {
    return Promise.resolve({
      rootCause: `${what} needs Python ${version} or later, and an older one ran this.`,
      userAction: runWith(version, input),
    });
  }
  if (removed === undefined) return Promise.resolve(undefined);
  return Promise.resolve({
    rootCause: `Python ${removed} removed the standard module \`${feature}\`.`,
    userAction: `${runWith(`3.${Number(removed.slice(2)) - 1}`, input)} Or move the code off that module.`,
  });
};

function newerSyntax({ failure, file, line }: EnvironmentInput): [what: string, version: string] | undefined {
  if (unionOfTypes.test(failure.message)) return ['A type written `A | B`', '3.10'];
  const code = failure.type === 'SyntaxError' ? (file?.lines[line - 1] ?? '') : '';
  if (/^\s*match \S.*:\s*$/.test(code) && !/[^=!<>]=[^=]/.test(code)) return ['A `match` statement', '3.10'];
  if (/^\s*except\s*\*.*:\s*$/.test(code)) return ['`except*`', '3.11'];
  return /^\s*(?:type \w+ ?[=[]|(?:def|class) \w+\[\w)/.test(code) ? ['This syntax for types', '3.12'] : undefined;
}

function runWith(version: string, input: EnvironmentInput): string {
  const words = pythonArguments(input);
  if (!words) return `Run it with Python ${version}.`;
  const python = process.platform === 'win32' ? ['py', `-${version}`] : [`python${version}`];
  return `Run it with Python ${version}: \`${commandText(...python, ...words)}\`.`;
}
