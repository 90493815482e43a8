import type { Failure, Frame } from '../../failures/failure';
import { escapeRegExp } from '../../system/text';
import type { Codebase, SourceFile } from '../code/codebase';
import { languages } from '../../languages';
import type { InstalledPackage, PackageLookup } from '../../languages/support';
import type { Spot } from '../selection/place-frames';
import { identifiersIn } from '../code/words';
import { findSignature, type Wanted } from './signature';

interface ModuleToLookUp {
  readonly module: string;
  readonly wanted?: Wanted;
}

const mostCalls = 2;
const testTools = /^(?:_?pytest|pluggy|unittest|expect|chai|should|mocha|tape|vitest|@vitest\/.*|@?jest.*)$/;
const inPackage = /.*(?:-packages|node_modules)\/((?:@[^/]+\/)?[^/]+?)(?:\.py)?(?:\/(.*))?$/;
/** Python names the function when it rejects the arguments, and then no frame of the library is printed. */
const rejectedCall = /^(?:(\w+)\.)?(\w+)\(\) (?:got|missing|takes)/;

const functionName = (frame: Frame): string => /([\w$]+)\]?$/.exec(frame.function ?? '')?.[1] ?? '';

/** The library frame that the user's innermost frame called, looking past decorators' wrappers. */
function fromFrames({ frames }: Failure, names: readonly string[]): ModuleToLookUp[] {
  const inner = frames.slice(frames.findLastIndex((frame) => !frame.library) + 1);
  const installed = inner.flatMap((frame) => {
    const [, module, file = ''] = inPackage.exec(frame.file.slice(-500).replaceAll('\\', '/')) ?? [];
    return module === undefined ? [] : [{ module, wanted: { name: functionName(frame), file, line: frame.line } }];
  });
  const called = installed.find(({ wanted }) => names.includes(wanted.name)) ?? installed[0];
  return called ? [called] : [];
}

/** The packages that the failing line uses by name. Where it uses none, a rejected method may be any import's. */
function fromImports({ message }: Failure, file: SourceFile, code: string, packages: PackageLookup): ModuleToLookUp[] {
  const [, owner, rejected] = rejectedCall.exec(message) ?? [];
  const names = identifiersIn(code);
  const imports = file.imports.filter(({ module }) => !/^[./#]|^node:/.test(module));
  const used = imports.filter(
    ({ local = '', module }) => names.includes(local.split('.')[0] ?? '') || names.includes(module),
  );
  return (used.length > 0 || rejected === undefined ? used : imports)
    .slice(0, 6)
    .map(({ module, local = '', imported }) => {
      const call = new RegExp(`(?<![\\w$.])${escapeRegExp(local)}((?:\\.[\\w$]+)*)\\(`).exec(code);
      const isBare = call?.[1] === '';
      const name =
        rejected ?? (isBare ? (imported === 'default' ? local : (imported ?? local)) : call?.[1]?.split('.').at(-1));
      // Before 3.10, Python does not say whose constructor it was.
      const wanted =
        name === '__init__' && !owner
          ? { name: (isBare ? imported : call?.[1]?.split('.').at(-1)) ?? '' }
          : { name: name ?? '', owner };
      return { module: packages.nameOf(module), wanted: wanted.name ? wanted : undefined };
    });
}

/** An installed package that the user's innermost frame called. */
export interface LibraryUse {
  readonly installed: InstalledPackage;
  readonly packages: PackageLookup;
  /** The function's name, and its declaration in the package's own source. */
  readonly called?: string;
  readonly signature?: string;
}

/** Only the project's environment is read: the failure's text gives a package's name, never its place. */
export async function findLibraryUses(
  codebase: Codebase,
  failure: Failure,
  spot: Spot,
  interpreter: string | undefined,
): Promise<LibraryUse[]> {
  const file = await codebase.open(spot.path);
  const packages = languages.find(({ name }) => name === failure.language)?.packages;
  if (!file || !packages) return [];
  const importer = { root: codebase.project.root, file: spot.path, interpreter };
  const code = (file.lines[spot.line - 1] ?? '').slice(0, 500);
  const calls = new Map<string, LibraryUse>();
  const candidates = [...fromFrames(failure, identifiersIn(code)), ...fromImports(failure, file, code, packages)];
  for (const { module, wanted } of candidates) {
    if (calls.size >= mostCalls || calls.get(module)?.signature || testTools.test(module)) continue;
    const installed = await packages.find(module, importer);
    codebase.signal.throwIfAborted();
    const signature = installed && wanted?.name ? await findSignature(installed.home, packages, wanted) : undefined;
    if (installed) calls.set(module, { installed, packages, called: wanted?.name, signature });
  }
  return [...calls.values()];
}
