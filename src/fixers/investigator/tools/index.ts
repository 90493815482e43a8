import type { Tool } from '../tool';
import { findSymbol, listFolder, readFile, search } from './reading';
import { askUser, backtrack, conclude, note, tryPatch } from './reasoning';
import { debug, inspectPaused, run, runOther } from './running';

export const tools: readonly Tool[] = [
  readFile,
  listFolder,
  search,
  findSymbol,
  run,
  debug,
  inspectPaused,
  runOther,
  note,
  backtrack,
  askUser,
  tryPatch,
  conclude,
];
