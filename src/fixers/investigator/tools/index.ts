import type { Tool } from '../tool';
import { findSymbolTool, listFilesTool, readFileTool, searchTool } from './reading';
import { askUserTool, backtrackTool, concludeTool, noteTool, tryPatchTool } from './reasoning';
import { debugTool, inspectPausedTool, runTool, runOtherTool } from './running';

export const tools: readonly Tool[] = [
  readFileTool,
  listFilesTool,
  searchTool,
  findSymbolTool,
  runTool,
  debugTool,
  inspectPausedTool,
  runOtherTool,
  noteTool,
  backtrackTool,
  askUserTool,
  tryPatchTool,
  concludeTool,
];
