import { asyncLoop } from './calls/async-loop';
import { calledProperty } from './calls/called-property';
import { dateAsText } from './calls/date-as-text';
import { fittingFunction } from './calls/fitting-function';
import { joinedNumber } from './calls/joined-number';
import { keywordName } from './calls/keyword-name';
import { keywordOnly } from './calls/keyword-only';
import { missingAwait } from './calls/missing-await';
import { missingNew } from './calls/missing-new';
import { misspeltInitializer } from './calls/misspelt-initializer';
import { foreignHabit } from './members/foreign-habit';
import { formatField } from './members/format-field';
import { keyOrAttribute } from './members/key-or-attribute';
import { misspeltMember } from './members/misspelt-member';
import { staticMember } from './members/static-member';
import { unstoredAttribute } from './names/missing-self';
import { renamedName } from './names/misspelt-name';
import { placed, type ProjectRule } from './rule';

/** For how something is called, or what is looked up on it. They come after the imports. */
export const useRules: readonly ProjectRule[] = [
  ...[renamedName, missingNew, asyncLoop, missingAwait, keywordName, keywordOnly, fittingFunction, joinedNumber],
  ...[dateAsText, staticMember, calledProperty],
  ...[misspeltInitializer, unstoredAttribute, keyOrAttribute, foreignHabit, formatField, misspeltMember],
].map(placed);
