import { functionsNamed, type ChangedFile, type FileVersion } from '../changed-file';
import { doubts, findingAt, masks, type Detector, type Finding, type MaskingContext } from '../detector';
import type { Node } from '../syntax/node';
import { isFunction, isImport, isMember, isName, isStatement } from '../syntax/kinds';
import { lastWord } from '../words';

function isDeclaring(name: Node): boolean {
  const isParameter =
    name.ancestors().some((node) => /^parameters?$/.test(node.field ?? '')) || name.field === 'parameter';
  return (
    isParameter || (name.field === 'name' && name.parent?.type !== 'method_invocation') || isImport(name.statement)
  );
}

function uses(version: FileVersion, name: string): Node[] {
  return version.nodes.filter((node) => isName(node) && node.text === name && !isDeclaring(node));
}

/** A function that failed, is still there, and is no longer called. */
function abandonedFunctions(context: MaskingContext, file: ChangedFile): Finding[] {
  return [...context.failingFunctions].flatMap((name) => {
    const [use] = uses(file.before, name).filter((node) => node.ownerName !== name);
    const isDefined = functionsNamed(file.after, name).length > 0;
    const isUsed = context.files.some((other) => uses(other.after, name).some((node) => node.ownerName !== name));
    return use && isDefined && !isUsed ? masks(`no longer calls ${name}`, [{ file, node: use.statement }]) : [];
  });
}

const isOwnField = (node: Node): boolean => isMember(node) && /^(self|this)\.#?\w+$/.test(node.text);
const isRead = (node: Node): boolean =>
  !/^(attribute|name|function)$/.test(node.field ?? '') && node.parent?.assignment?.target !== node;

function parametersOf(definition: Node): (string | undefined)[] {
  const list = definition.child('parameters', 'parameter');
  return (list && isName(list) ? [list] : (list?.children ?? [])).map((parameter) => parameter.names()[0]);
}

/** Where a function reads its parameters and the fields of its object. */
function inputsOf(definition: Node): Node[] {
  const declared = parametersOf(definition).filter((name) => name !== 'self' && name !== 'cls');
  const isParameter = (node: Node): boolean =>
    isName(node) && node.field !== 'property' && declared.includes(node.text);
  return (definition.child('body')?.walk() ?? []).filter(
    (node) => (isParameter(node) && !/^(attribute|name)$/.test(node.field ?? '')) || (isOwnField(node) && isRead(node)),
  );
}

/** A parameter or field that is still passed or stored, and that no longer has any effect. */
function ignoredInputs(context: MaskingContext, file: ChangedFile): Finding[] {
  const isLeftOver = (input: Node, now: Node): boolean => {
    // A format string, or all the arguments at once, can use one with no node of its own.
    const isUsedUnseen = now.text.includes(`{${input.text}}`) || /\barguments\b|locals\(\)/.test(now.text);
    if (!isOwnField(input)) return parametersOf(now).includes(input.text) && !isUsedUnseen;
    const mentions = context.sources
      .flatMap(({ after }) => after.nodes)
      .filter((node) => isName(node) && node.text === lastWord(input.text));
    return mentions.length > 0 && !mentions.some(({ parent }) => parent && isMember(parent) && isRead(parent));
  };
  return (file.before.tree?.hasError ? [] : file.before.region.filter(isFunction)).flatMap((old) => {
    const name = old.definedName ?? '';
    // Several classes may have a method of one name.
    const now = functionsNamed(file.after, name)[functionsNamed(file.before, name).indexOf(old)];
    if (!now || now.shape === old.shape) return [];
    const [was, is] = [inputsOf(old), inputsOf(now)];
    const isAmong = (inputs: Node[], { text }: Node): boolean => inputs.some((input) => input.text === text);
    // Reading another one in its place corrects a mix-up.
    const isSwapped = is.some((input) => !isAmong(was, input));
    const failedOn = (input: Node): boolean =>
      !isOwnField(input) && context.failingStatements.includes(input.statement);
    const ignored = was.find(
      (input) => !isAmong(is, input) && (!isSwapped || failedOn(input)) && isLeftOver(input, now),
    );
    if (!ignored) return [];
    const what = isOwnField(ignored) ? ignored.text : `the argument ${ignored.text}`;
    return findingAt('doubt', { file, node: ignored.statement }, `no longer uses ${what}`);
  });
}

/** A cache that is still filled, and never asked whether it has the answer. */
function idleCaches(file: ChangedFile): Finding[] {
  const question = /\bin [\w.]*(cache|memo)|(cache|memo)\w*\.(get|has|setdefault)\(|if \(.*(cache|memo)|KeyError/i;
  const isFilled = /(cache|memo)\w*(\[.*\] = |\.set\()/i.test(file.after.text);
  const asked = file.before.region.find((node) => isStatement(node) && question.test(node.text.split('\n')[0] ?? ''));
  return asked && isFilled && !question.test(file.after.text)
    ? doubts('no longer looks in the cache that it fills', [{ file, node: asked }])
    : [];
}

/** However a patch got rid of the failing work, what that work used is left lying. */
export const unusedLeftovers: Detector = (context) =>
  context.sources.flatMap((file) => [
    ...abandonedFunctions(context, file),
    ...ignoredInputs(context, file),
    ...idleCaches(file),
  ]);
