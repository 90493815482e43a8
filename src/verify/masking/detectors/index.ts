import type { Detector } from '../context';
import { copiedAnswers } from './copied-answers';
import { cutShortWork, storedOutput } from './cut-short-work';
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
import { fittedClamps, fittedThresholds } from './fitted-thresholds';
import { forcedValues } from './forced-values';
import { hardCodedCases } from './hard-coded-cases';
import { idleOperations } from './idle-operations';
import { otherLanguages } from './other-languages';
import { placeholders } from './placeholders';
import { relaxedOptions } from './relaxed-options';
import { removedBrokenCode, removedCode } from './removed-code';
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

/** Where two report the same line, the earlier one's words are shown. */
export const detectors: readonly Detector[] = [
  editedTests,
  testSurroundings,
  editedSettings,
  editedScripts,
  shadowingFiles,
  silencedTypes,
  swallowedErrors,
  silencedErrors,
  riggedCode,
  hardCodedCases,
  copiedAnswers,
  fittedThresholds,
  fittedClamps,
  fittedFragments,
  storedOutput,
  cutShortWork,
  earlyExits,
  deadCode,
  droppedAwaits,
  droppedChecks,
  droppedCalls,
  cutStatements,
  relaxedOptions,
  defaultedNames,
  placeholders,
  skippingGuards,
  swappedInputs,
  forcedValues,
  removedCode,
  removedBrokenCode,
  idleOperations,
  removedImports,
  unusedLeftovers,
  editedData,
  otherLanguages,
];
