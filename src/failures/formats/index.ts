import type { Format } from './format';
import { javascriptStack, nodeCrash } from './javascript/node';
import { pytestReport, pytestSection, pytestSummary } from './python/pytest';
import { pythonTraceback } from './python/traceback';

/** Every format. Where two start at the same line, the first to read it wins. */
export const formats: readonly Format[] = [
  pythonTraceback,
  pytestSection,
  pytestReport,
  pytestSummary,
  nodeCrash,
  javascriptStack,
];
