import {
  argumentsOf,
  assignmentOf,
  calleeOf,
  isCall,
  isFunction,
  isMember,
  isName,
  isSubscript,
} from '../syntax/nodes';
import type { Node, Tree } from '../syntax/tree';
import { isString, keyText } from '../syntax/values';

const loadsModule = /^(require|import|__import__|(importlib\.)?import_module)$/;
/** Stands for a value of the file's own making, which no catalogue names. */
const local = '(local)';

function dotted(module: string): string {
  return module.replace(/^node:/, '').replace(/::|\//g, '.');
}

/** Follows a file's imports and aliases, to give each call the name that its library gives it. */
export class FullNames {
  private readonly bindings = new Map<string, Set<string>>();
  private readonly wildcards: string[] = [];

  constructor(tree: Tree) {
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
    if (isName(node))
      return [
        ...(this.bindings.get(node.text) ?? [node.text, ...this.wildcards.map((module) => `${module}.${node.text}`)]),
      ];
    if (!first) return [local];
    const extend = (owner: Node, member: string): string[] =>
      this.of(owner).map((name) => `${name}.${member}`.replace('.default.', '.'));
    if (isMember(node) || /^scoped_/.test(node.type))
      return [...extend(first, node.children.at(-1)?.text ?? ''), ...(this.bindings.get(node.text) ?? [])];
    if (isSubscript(node) && second && isString(second)) return extend(first, keyText(second));
    if (/^(await|await_expression|as_expression|non_null_expression|generic_\w+)$/.test(node.type))
      return this.of(first);
    if (!isCall(node)) return [local];
    const [argument, member] = argumentsOf(node);
    if (argument && isString(argument) && loadsModule.test(calleeOf(node))) return [dotted(keyText(argument))];
    if (argument && member && isString(member) && calleeOf(node) === 'getattr')
      return extend(argument, keyText(member));
    return argument && /(^|\.)(promisify|partial)$/.test(calleeOf(node)) ? this.of(argument) : this.ofCall(node);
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
    const assignment = node.child('left', 'name', 'pattern') && assignmentOf(node);
    if (assignment) {
      const declaredType = node.parent?.child('type')?.text;
      this.bindPattern(assignment.target, [...this.of(assignment.value), ...(declaredType ? [declaredType] : [])]);
    } else if (node.type === 'as_pattern' && node.children[0])
      this.bind(node.child('alias')?.text, this.of(node.children[0]));
    else if (node.type === 'formal_parameter') this.bind(node.child('name')?.text, [node.child('type')?.text ?? local]);
    else if (isFunction(node) && !node.type.startsWith('method')) {
      this.bind(node.child('name')?.text, [local]);
      for (const parameter of node.child('parameters')?.children ?? [])
        if (isName(parameter)) this.bind(parameter.text, [local]);
    } else if (node.type === 'use_declaration' && node.children[0]) this.learnUse(node.children.at(-1) ?? node, '');
    else if (node.type.startsWith('import_')) this.learnImport(node);
  }

  private learnImport(node: Node): void {
    const source = node.child('source', 'path');
    const module = source ? dotted(keyText(source)) : node.child('module_name')?.text;
    if (node.type === 'import_spec' && module) {
      if (node.child('name')?.text === '.') this.wildcards.push(module);
      this.bind(node.child('name')?.text ?? module.split('.').at(-1), [module]);
    } else if (node.type === 'import_declaration' && node.tokens.includes('static')) {
      const name = node.children[0]?.text ?? '';
      if (node.children.length > 1) this.wildcards.push(name);
      else this.bind(name.split('.').at(-1), [name]);
    } else if (source && module) {
      for (const part of node.walk()) {
        if (part.type === 'import_specifier')
          this.bind(part.children.at(-1)?.text, [`${module}.${part.children[0]?.text}`]);
        else if (part.type === 'identifier' && part.parent?.type !== 'import_specifier') this.bind(part.text, [module]);
      }
    } else if (/^import_(from_)?statement$/.test(node.type)) {
      if (module && node.children.some((part) => part.type === 'wildcard_import')) this.wildcards.push(module);
      for (const part of node.children.filter((child) => child.field === 'name')) {
        const name = part.child('name')?.text ?? part.text;
        this.bind(part.child('alias')?.text ?? name, [module ? `${module}.${name}` : name]);
      }
    }
  }

  private learnUse(node: Node, prefix: string): void {
    const path = (part: Node | undefined): string => (prefix + dotted(part?.text ?? '')).replace(/\.self$/, '');
    if (node.type === 'scoped_use_list')
      for (const part of node.child('list')?.children ?? []) this.learnUse(part, `${path(node.child('path'))}.`);
    else if (node.type === 'use_as_clause') this.bind(node.child('alias')?.text, [path(node.child('path'))]);
    else if (node.type === 'use_wildcard') this.wildcards.push(path(node.children[0]));
    else this.bind(path(node).split('.').at(-1), [path(node)]);
  }
}
