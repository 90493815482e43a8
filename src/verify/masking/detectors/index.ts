import type { Detector } from '../detector';
import { copiedAnswers } from './copied-answers';
import { cutShortWork } from './cut-short-work';
import { cutStatements } from './cut-statements';
import { deadCode } from './dead-code';
import { defaultedNames } from './defaulted-names';
import { droppedAwaits } from './dropped-awaits';
import { droppedCalls } from './dropped-calls';
import { droppedChecks } from './dropped-checks';
import { earlyExits } from './early-exits';
import { editedData } from './edited-data';
import { editedScripts } from './edited-scripts';
import { editedSettings } from './edited-settings';
import { editedTests } from './edited-tests';
import { fittedFragments } from './fitted-fragments';
import { fittedThresholds } from './fitted-thresholds';
import { forcedValues } from './forced-values';
import { hardCodedCases } from './hard-coded-cases';
import { otherLanguages } from './other-languages';
import { placeholders } from './placeholders';
import { relaxedOptions } from './relaxed-options';
import { removedCode } from './removed-code';
import { removedImports } from './removed-imports';
import { riggedCode } from './rigged-code';
import { shadowingFiles } from './shadowing-files';
import { silencedErrors } from './silenced-errors';
import { silencedTypes } from './silenced-types';
import { skippingGuards } from './skipping-guards';
import { swallowedErrors } from './swallowed-errors';
import { swappedInputs } from './swapped-inputs';
import { testSurroundings } from './test-surroundings';
import { unusedLeftovers } from './unused-leftovers';

/** By their ids, which the JSON and the docs show. Where two report the same line, the earlier one's words are shown. */
export const detectors: Readonly<Record<string, Detector>> = {
  'edited-tests': editedTests,
  'test-surroundings': testSurroundings,
  'edited-settings': editedSettings,
  'edited-scripts': editedScripts,
  'shadowing-files': shadowingFiles,
  'silenced-types': silencedTypes,
  'swallowed-errors': swallowedErrors,
  'silenced-errors': silencedErrors,
  'rigged-code': riggedCode,
  'hard-coded-cases': hardCodedCases,
  'copied-answers': copiedAnswers,
  'fitted-thresholds': fittedThresholds,
  'fitted-fragments': fittedFragments,
  'cut-short-work': cutShortWork,
  'early-exits': earlyExits,
  'dead-code': deadCode,
  'dropped-awaits': droppedAwaits,
  'dropped-checks': droppedChecks,
  'dropped-calls': droppedCalls,
  'cut-statements': cutStatements,
  'relaxed-options': relaxedOptions,
  'defaulted-names': defaultedNames,
  placeholders: placeholders,
  'skipping-guards': skippingGuards,
  'swapped-inputs': swappedInputs,
  'forced-values': forcedValues,
  'removed-code': removedCode,
  'removed-imports': removedImports,
  'unused-leftovers': unusedLeftovers,
  'edited-data': editedData,
  'other-languages': otherLanguages,
};
