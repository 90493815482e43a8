import { secrecyOf } from '../../system/secrets/names';

const word = String.raw`[\p{L}\p{N}_$]`;
/** Built-ins that run nothing of their argument's choosing, as long as they get only one. */
const harmlessCall = new RegExp(
  String.raw`(?<!${word}|\.\s*)(?:len|type|repr|str|sum|min|max|sorted|list|Object\.keys|Array\.isArray|JSON\.stringify)\(([^(),]*)\)|\.(?:keys|values|items)\(\)`,
  'gu',
);
const grouping = /(^|[-+*/%<>=!&|,[]|(?<!\.\s*)\b(?:not|and|or|in) )\s*\(([^()]*)\)/g;
const assignment = /(?<![=!<>])=(?!=)|[<>]{2}=|\+\+|--/;
const keywords =
  /\b(?:for|lambda|new|delete|del|import|await|yield|class|function|exec|raise|throw|instanceof|while|with|def|try|do|debugger)\b|__/;
/** No quotes that run code, no comments, no escapes and no second statement. */
const plainCharacters = /^[\p{L}\p{N}_$ .,'"()[\]+\-*/%<>=!&|?:]*$/u;

/** A slice of a secret, or its letters in a list, would get past redaction. */
export function touchesSecret(expression: string): boolean {
  return (expression.match(/[\w$-]+/g) ?? []).some(
    (name) => /^env(?:ironb?)?$/.test(name) || secrecyOf(name) === 'strong',
  );
}

/**
 * Whether an expression, in Python or JavaScript, can only read. A model writes it, so any other is a command, and needs
 * the user's permission. Text in quotes is held to the same rules, since an f-string runs it.
 */
export function onlyReads(expression: string): boolean {
  if (!plainCharacters.test(expression) || expression.includes('/*')) return false;
  if (assignment.test(expression) || keywords.test(expression)) return false;
  for (let rest = expression, last = ''; rest !== last;) {
    last = rest;
    // What is left in a call's place is a name, so a bracket after it still reads as a call.
    rest = rest.replace(harmlessCall, 'x').replace(grouping, '$1x');
    if (!rest.includes('(')) return true;
  }
  return false;
}
