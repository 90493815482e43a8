import type { Language } from '../../failures/failure';
import { asyncLoop } from './calls/async-loop';
import { calledProperty } from './calls/called-property';
import { dateAsText } from './calls/date-as-text';
import { fittingFunction } from './calls/fitting-function';
import { joinedNumber } from './calls/joined-number';
import { keywordName } from './calls/keyword-name';
import { keywordOnly } from './calls/keyword-only';
import { awaitOutsideAsync, missingAwait } from './calls/missing-await';
import { missingNew } from './calls/missing-new';
import { misspeltInitializer } from './calls/misspelt-initializer';
import { selfParameter } from './calls/self-parameter';
import { awaitedCallback, nestedLoop } from './calls/wrong-wait';
import { pythonCycle } from './cycles/python-cycle';
import { scriptCycle } from './cycles/script-cycle';
import { missingFile } from './environment/missing-file';
import { missingNodePackage } from './environment/node-package';
import { oldNodeVersion } from './environment/node-version';
import { missingPythonPackage } from './environment/python-package';
import { packageOffPath } from './environment/python-path';
import { wrongPythonVersion } from './environment/python-version';
import type { Advice, EnvironmentInput } from './environment/rule';
import { unsetVariable } from './environment/variable';
import { deeperName } from './imports/python/deeper-name';
import { pythonImportedName } from './imports/python/imported-name';
import { atImporter } from './imports/python/importer';
import { missingPythonImport, missingSubmodule } from './imports/python/missing-import';
import { pythonModulePath } from './imports/python/module-path';
import { moduleForNamesake } from './imports/python/namesake';
import { patchTarget } from './imports/python/patch-target';
import { shadowedModule, shadowedPackage } from './imports/python/shadowing';
import { scriptImportedName } from './imports/script/imported-name';
import { jsonImport } from './imports/script/json-import';
import { lostExports } from './imports/script/lost-exports';
import { missingScriptImport } from './imports/script/missing-import';
import { scriptModulePath } from './imports/script/module-path';
import { commonJsInModule, importInCommonJs } from './imports/script/module-system';
import { defaultExport } from './members/default-export';
import { foreignHabit } from './members/foreign-habit';
import { formatField } from './members/format-field';
import { keyOrAttribute } from './members/key-or-attribute';
import { misspeltMember } from './members/misspelt-member';
import { removedName } from './members/removed-name';
import { staticMember } from './members/static-member';
import { reassignedConstant } from './names/constant';
import { foreignName } from './names/foreign-name';
import { missingSelf, unstoredAttribute } from './names/missing-self';
import { andSilentNames, misspeltLocal, misspeltName, renamedName } from './names/misspelt-name';
import { outerVariable } from './names/outer-variable';
import { backslashPath } from './paths/backslash-path';
import { unreadByteOrderMark } from './paths/byte-order-mark';
import { wholeCommand } from './paths/whole-command';
import { wrongPath } from './paths/wrong-path';
import { placed, type ProjectInput, type RuleAnswer, type RuleGuesses } from './rule';
import { compilerSuggestion } from './syntax/suggestion';
import { syntaxError } from './syntax/syntax-error';

export interface ListedRule<Input = ProjectInput, Answer = RuleAnswer | RuleGuesses> {
  /** Public: the JSON and the docs show it. */
  readonly id: string;
  readonly languages: readonly Language[];
  readonly propose: (input: Input) => Promise<Answer>;
}

const python = ['python'] as const;
const javascript = ['javascript'] as const;
const both = [...python, ...javascript];
const compiled = ['javascript', 'c', 'cpp', 'rust', 'java', 'go'] as const;
const all = [...python, ...compiled, 'csharp', 'ruby', 'php', 'swift'] as const;

/** In the order of their turns. Where two read the same message, the one with the firmer evidence comes first. */
export const codeRules: readonly ListedRule[] = [
  // A name that is wrong in its own file.
  { id: 'self-parameter', languages: python, propose: placed(selfParameter) },
  { id: 'outer-variable', languages: python, propose: placed(outerVariable) },
  { id: 'missing-self', languages: both, propose: placed(missingSelf) },
  { id: 'reassigned-constant', languages: javascript, propose: placed(reassignedConstant) },
  { id: 'misspelt-name', languages: both, propose: placed(misspeltName) },
  { id: 'misspelt-local', languages: python, propose: placed(misspeltLocal) },
  { id: 'foreign-name', languages: both, propose: placed(foreignName) },
  { id: 'await-outside-async', languages: both, propose: placed(awaitOutsideAsync) },
  { id: 'backslash-path', languages: python, propose: placed(backslashPath) },
  { id: 'syntax-error', languages: both, propose: placed(syntaxError) },
  // Imports. A hidden module and a cycle both look like a name that is not there, so they lead.
  { id: 'hidden-module', languages: python, propose: shadowedModule },
  { id: 'removed-name', languages: both, propose: placed(removedName) },
  { id: 'mock-target', languages: python, propose: patchTarget },
  { id: 'python-cycle', languages: python, propose: atImporter(pythonCycle) },
  { id: 'python-missing-import', languages: python, propose: placed(andSilentNames(missingPythonImport)) },
  { id: 'missing-submodule', languages: python, propose: placed(missingSubmodule) },
  { id: 'module-for-namesake', languages: python, propose: placed(moduleForNamesake) },
  { id: 'deeper-name', languages: python, propose: placed(deeperName) },
  { id: 'python-module-path', languages: python, propose: placed(pythonModulePath) },
  { id: 'python-imported-name', languages: python, propose: atImporter(pythonImportedName) },
  { id: 'commonjs-in-module', languages: javascript, propose: placed(commonJsInModule) },
  { id: 'import-in-commonjs', languages: javascript, propose: placed(importInCommonJs) },
  { id: 'json-import', languages: javascript, propose: jsonImport },
  { id: 'script-module-path', languages: javascript, propose: scriptModulePath },
  { id: 'lost-exports', languages: javascript, propose: placed(lostExports) },
  { id: 'script-cycle', languages: javascript, propose: placed(scriptCycle) },
  { id: 'script-missing-import', languages: javascript, propose: placed(andSilentNames(missingScriptImport)) },
  { id: 'script-imported-name', languages: javascript, propose: placed(scriptImportedName) },
  // How something is called, or what is looked up on it.
  { id: 'renamed-name', languages: both, propose: placed(renamedName) },
  { id: 'missing-new', languages: javascript, propose: placed(missingNew) },
  { id: 'async-loop', languages: both, propose: placed(asyncLoop) },
  { id: 'nested-loop', languages: python, propose: placed(nestedLoop) },
  { id: 'awaited-callback', languages: javascript, propose: placed(awaitedCallback) },
  { id: 'missing-await', languages: both, propose: placed(missingAwait) },
  { id: 'keyword-name', languages: python, propose: placed(keywordName) },
  { id: 'keyword-only', languages: python, propose: placed(keywordOnly) },
  { id: 'fitting-function', languages: python, propose: placed(fittingFunction) },
  { id: 'joined-number', languages: python, propose: placed(joinedNumber) },
  { id: 'date-as-text', languages: javascript, propose: placed(dateAsText) },
  { id: 'static-member', languages: javascript, propose: placed(staticMember) },
  { id: 'called-property', languages: both, propose: placed(calledProperty) },
  { id: 'misspelt-initializer', languages: python, propose: placed(misspeltInitializer) },
  { id: 'unstored-attribute', languages: python, propose: placed(unstoredAttribute) },
  { id: 'key-or-attribute', languages: python, propose: placed(keyOrAttribute) },
  { id: 'foreign-habit', languages: both, propose: placed(foreignHabit) },
  { id: 'format-field', languages: python, propose: placed(formatField) },
  { id: 'byte-order-mark', languages: both, propose: placed(unreadByteOrderMark) },
  { id: 'default-export', languages: javascript, propose: placed(defaultExport) },
  { id: 'misspelt-member', languages: both, propose: placed(misspeltMember) },
  { id: 'compiler-suggestion', languages: compiled, propose: placed(compilerSuggestion) },
  // What looks like a fault of the environment, and is the code's.
  { id: 'hidden-package', languages: python, propose: shadowedPackage },
  { id: 'wrong-path', languages: both, propose: placed(wrongPath) },
  { id: 'whole-command', languages: both, propose: placed(wholeCommand) },
];

/** They have their turn once the history has shown which change broke the command. */
export const changeRules: readonly ListedRule[] = [
  {
    id: 'stale-name',
    languages: both,
    propose: async (input) => (await import('./renames/stale-name')).staleName(input),
  },
];

/** They give a step for the user, and have their turn when no rule above has a fix. */
export const environmentRules: readonly ListedRule<EnvironmentInput, Advice | undefined>[] = [
  { id: 'python-version', languages: python, propose: wrongPythonVersion },
  { id: 'python-package', languages: python, propose: missingPythonPackage },
  { id: 'python-path', languages: python, propose: packageOffPath },
  { id: 'node-version', languages: javascript, propose: oldNodeVersion },
  { id: 'node-package', languages: javascript, propose: missingNodePackage },
  { id: 'unset-variable', languages: all, propose: unsetVariable },
  { id: 'missing-file', languages: both, propose: missingFile },
];

/** A bare message, as from an editor's diagnostic, has no known language, and any rule may read it. */
export function rulesFor<Kind extends Pick<ListedRule, 'languages'>>(
  rules: readonly Kind[],
  language: Language,
): Kind[] {
  return rules.filter(({ languages }) => language === 'unknown' || languages.includes(language));
}
