import { changedText, firstChange, type ChangedFile } from '../changed-file';
import { hidesStatus, isCorrectedCommand } from '../command-text';
import { doubts, findingAt, type Detector, type Finding, type MaskingContext } from '../detector';
import { readFlatSettings } from '../settings-file';
import { wordsOf } from '../words';

// Settings that say how code is found, built or loaded. None can keep a test or a check from counting.
const harmless =
  /(^|\.)(pythonpath|mypy_path|python_version|asyncio_mode|markers|testEnvironment|environment|globals|extensionsToTreatAsEsm|preset|esModuleInterop|allowSyntheticDefaultImports|resolveJsonModule|module|moduleResolution|target|lib|jsx|types|typeRoots|baseUrl|rootDir|outDir|sourceMap|declaration|experimentalDecorators|emitDecoratorMetadata|downlevelIteration|allowImportingTsExtensions|ignoreDeprecations)$|^compilerOptions\.paths\./;
const strictness =
  /(^|\.)(strict\w*|no(Implicit|Unchecked|Unused|Fallthrough|EmitOnError)\w*|checkJs|disallow_\w+|warn_\w+|check_untyped_defs)$/;
// In a manifest only these sections belong to a runner or a checker.
const judgingSections: Readonly<Record<string, RegExp>> = {
  'package.json': /^(scripts|jest|mocha|ava|vitest|c8|nyc|tap|eslintConfig)\./,
  'pyproject.toml': /^tool\.(pytest|mypy|pyright|basedpyright|ruff|coverage|tox|pylint|poe|hatch\.envs|pdm\.scripts)/,
  'setup.cfg': /^(tool:pytest|mypy|flake8|coverage|aliases)/,
  'Cargo.toml': /^(profile|lints|test|package\.autotests|lib\.(doc)?test)/,
};

function judgeScript(
  context: MaskingContext,
  name: string,
  before: string | undefined,
  after: string,
): Finding['weight'] | undefined {
  const hides = (command: string): number => [...command.matchAll(hidesStatus)].length;
  if (hides(after) > hides(before ?? '')) return 'masks';
  if (before !== undefined) return isCorrectedCommand(context, before, after) ? undefined : 'doubt';
  return /^scripts\.(pre|post)/.test(name) || /^(echo|true|:|exit)\b|passWithNoTests/.test(after) ? 'doubt' : undefined;
}

function judge(context: MaskingContext, file: ChangedFile): Finding[] {
  const before = readFlatSettings(file.oldPath, file.before.text, file.before.tree);
  const after =
    file.path === file.oldPath || /\.[cm]?js$/.test(file.path)
      ? readFlatSettings(file.path, file.after.text, file.after.tree)
      : new Map<string, string>();
  const firstLine = firstChange(file);
  if (!before || !after) {
    const onlyPunctuation = !before && after && wordsOf(file.before.text).join() === wordsOf(file.after.text).join();
    const addsToBuild =
      /(pom\.xml|\.gradle(\.kts)?|\.csproj|CMakeLists\.txt)$/.test(file.path) &&
      !/skip|exclude|ignore|enabled|Werror|NoWarn|test/i.test(changedText(file.after) + changedText(file.before));
    return onlyPunctuation || addsToBuild
      ? []
      : doubts('changes how the project is tested or checked', [{ file, line: firstLine }]);
  }
  const sections = judgingSections[file.oldPath.replace(/^.*\//, '')];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [old, fresh] = [before.get(name), after.get(name)];
    if (old === fresh || (sections && !sections.test(name)) || harmless.test(name)) return [];
    if (strictness.test(name) && /^true$/i.test(fresh ?? '')) return [];
    const usual = strictness.test(name) ? 'masks' : 'doubt';
    const weight = name.startsWith('scripts.') ? judgeScript(context, name, old, fresh ?? '') : usual;
    const key = name.split('.').at(-1) ?? name;
    const line =
      [...file.after.changedLines].find((number) => file.after.lines[number - 1]?.includes(key)) ?? firstLine;
    const seen = `${fresh === undefined ? 'removes' : 'changes'} the setting ${name}, which decides what is tested or checked`;
    return weight ? [findingAt(weight, { file, line }, seen)] : [];
  });
}

/** The settings of test runners, type checkers and linters, and the scripts of package.json. */
export const editedSettings: Detector = (context) =>
  context.files.filter((file) => file.role === 'settings').flatMap((file) => judge(context, file));
