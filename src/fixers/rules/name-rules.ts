import { awaitOutsideAsync } from './calls/missing-await';
import { selfParameter } from './calls/self-parameter';
import { reassignedConstant } from './names/constant';
import { foreignName } from './names/foreign-name';
import { missingSelf } from './names/missing-self';
import { misspeltLocal, misspeltName } from './names/misspelt-name';
import { outerVariable } from './names/outer-variable';
import { placed, type ProjectRule } from './rule';

/** For a name that is wrong in its own file. They come before the imports. */
export const nameRules: readonly ProjectRule[] = [
  selfParameter,
  outerVariable,
  missingSelf,
  reassignedConstant,
  misspeltName,
  misspeltLocal,
  foreignName,
  awaitOutsideAsync,
].map(placed);
