import { pythonCycle } from '../cycles/python-cycle';
import { scriptCycle } from '../cycles/script-cycle';
import { andQuietNames } from '../names/misspelt-name';
import { placed, type ProjectRule } from '../rule';
import { compilerSuggestion } from '../syntax/suggestion';
import { syntaxError } from '../syntax/syntax-error';
import { deeperName } from './python/deeper-name';
import { pythonImportedName } from './python/imported-name';
import { atImporter } from './python/importer';
import { missingPythonImport, missingSubmodule } from './python/missing-import';
import { pythonModulePath } from './python/module-path';
import { moduleForNamesake } from './python/namesake';
import { patchTarget } from './python/patch-target';
import { shadowedModule } from './python/shadowing';
import { scriptImportedName } from './script/imported-name';
import { jsonImport } from './script/json-import';
import { lostExports } from './script/lost-exports';
import { missingScriptImport } from './script/missing-import';
import { scriptModulePath } from './script/module-path';
import { commonJsInModule, importInCommonJs } from './script/module-system';

/** A shadowed module and a cycle both look like a name that is not there, so they come first. */
export const importRules: readonly ProjectRule[] = [
  placed(syntaxError),
  shadowedModule,
  patchTarget,
  atImporter(pythonCycle),
  placed(andQuietNames(missingPythonImport)),
  placed(missingSubmodule),
  placed(moduleForNamesake),
  placed(deeperName),
  placed(pythonModulePath),
  atImporter(pythonImportedName),
  placed(commonJsInModule),
  placed(importInCommonJs),
  jsonImport,
  scriptModulePath,
  placed(lostExports),
  placed(scriptCycle),
  placed(andQuietNames(missingScriptImport)),
  placed(scriptImportedName),
];

/** Tried after every other rule. */
export const lastRules: readonly ProjectRule[] = [placed(compilerSuggestion)];
