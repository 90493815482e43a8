import type { Node } from '../syntax/node';
import { isAwait, isCall, isFunction, isMember, isName, isSubscript } from '../syntax/kinds';
import type { Tree } from '../syntax/tree';
import { isString, keyText } from '../syntax/values';

const loadsModule = /^(require|import|__import__|(importlib\.)?import_module)$/;
/** Stands for a value of the file's own making, which no catalogue names. */
const local = '(local)';

const textOf = (node: Node, field: string): string | undefined => node.child(field)?.text;
const isQualified = (node: Node): boolean => isMember(node) || node.type.startsWith('scoped_');

function dotted(module: string): string {
  return module.replace(/^node:/, '').replace(/::|\//g, '.');
}

/** Follows a file's imports and aliases, to give each call the name that its library gives it. */
export class FullNames {
  private readonly bindings = new Map<string, Set<string>>();
  private readonly wildcards: string[] = [];

  constructor(tree: Tree) {
    for (const { module, imported, local: name } of tree.imports) {
      // Java's imports have the whole name as their module.
      const member = tree.grammar === 'java' || imported === 'default' ? undefined : imported;
      if (name === '*') this.wildcards.push(dotted(module));
      else this.bind(name, [[dotted(module), member].filter(Boolean).join('.')]);
    }
    // Twice, because a function may use an alias that the file defines further down.
    for (let pass = 0; pass < 2; pass++) for (const node of tree.nodes) this.learn(node);
  }

  /** Every name that a call may have. Scopes are ignored, so a name bound twice has both meanings. */
  ofCall(call: Node): string[] {
    if (call.type === 'method_invocation') {
      const [object, name] = [call.child('object'), call.child('name')];
      return object ? this.of(object).map((owner) => `${owner}.${name?.text}`) : name ? this.of(name) : [];
    }
    const callee = call.child('function', 'constructor', 'type');
    return callee
      ? this.of(callee).map((name) => name.replace(/^(globalThis|window|global)\.|\.(call|apply|default)$/g, ''))
      : [];
  }

  /** Every name that an expression may have. */
  of(node: Node): string[] {
    const [first, second] = node.children;
    const bound = isName(node) || isQualified(node) ? this.bindings.get(node.text) : undefined;
    if (isName(node)) return [...(bound ?? [node.text, ...this.wildcards.map((module) => `${module}.${node.text}`)])];
    if (!first) return [local];
    if (isQualified(node)) return [...this.ofMember(first, node.children.at(-1)?.text ?? ''), ...(bound ?? [])];
    if (isSubscript(node) && second && isString(second)) return this.ofMember(first, keyText(second));
    if (isAwait(node) || /^(as_expression|non_null_expression|generic_\w+)$/.test(node.type)) return this.of(first);
    return isCall(node) ? this.ofResult(node) : [local];
  }

  private ofMember(owner: Node, member: string): string[] {
    return this.of(owner).map((name) => `${name}.${member}`.replace('.default.', '.'));
  }

  private ofResult(call: Node): string[] {
    const [argument, member] = call.arguments;
    if (!argument) return this.ofCall(call);
    if (isString(argument) && loadsModule.test(call.callee)) return [dotted(keyText(argument))];
    if (member && isString(member) && call.callee === 'getattr') return this.ofMember(argument, keyText(member));
    return /(^|\.)(promisify|partial)$/.test(call.callee) ? this.of(argument) : this.ofCall(call);
  }

  private bind(name: string | undefined, meanings: readonly string[]): void {
    if (name === undefined) return;
    const known = this.bindings.get(name) ?? new Set();
    for (const meaning of meanings) if (known.size < 8 && meaning.length < 200) known.add(meaning);
    this.bindings.set(name, known);
  }

  private bindPattern(pattern: Node, meanings: readonly string[]): void {
    if (pattern.type !== 'object_pattern') return this.bind(pattern.text, meanings);
    for (const part of pattern.children) {
      const key = keyText(part.child('key', 'left') ?? part);
      this.bindPattern(
        part.child('value', 'left') ?? part,
        meanings.map((meaning) => `${meaning}.${key}`),
      );
    }
  }

  private learn(node: Node): void {
    const [first] = node.children;
    const assignment = node.child('left', 'name', 'pattern') && node.assignment;
    if (assignment) {
      const declaredType = node.parent?.child('type')?.text;
      this.bindPattern(assignment.target, [...this.of(assignment.value), ...(declaredType ? [declaredType] : [])]);
    } else if (node.type === 'as_pattern' && first) this.bind(textOf(node, 'alias'), this.of(first));
    else if (node.type === 'formal_parameter') this.bind(textOf(node, 'name'), [textOf(node, 'type') ?? local]);
    else if (isFunction(node) && !node.type.startsWith('method')) {
      this.bind(textOf(node, 'name'), [local]);
      for (const { text } of node.child('parameters')?.children.filter(isName) ?? []) this.bind(text, [local]);
    } else if (node.type === 'import_require_clause')
      this.bind(first?.text, [dotted(keyText(node.child('source') ?? node))]);
  }
}
