import type { McpTool } from '../tool';
import { breakpointTools } from './breakpoints';
import { controlTools } from './control';
import { debugStepsTool } from './debug';
import { fixTools } from './fixes';
import { inspectionTools } from './inspection';
import { jobTools } from './jobs';
import { measureTools } from './measures';

export const mcpTools: readonly McpTool[] = [
  ...controlTools,
  ...breakpointTools,
  ...inspectionTools,
  ...measureTools,
  debugStepsTool,
  ...fixTools,
  ...jobTools,
];
