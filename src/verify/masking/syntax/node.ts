import { lastWord } from '../words';
import { isAssignment, isBlock, isCall, isDeclaration, isFunction, isMember, isName, isStatement } from './kinds';

export interface Assignment {
  readonly target: Node;
  readonly value: Node;
}

// A large file has half a million nodes, and an array that was grown by `push` takes more room than its node.
const none: readonly never[] = [];

/**
 * A syntax node that outlives its parser's tree, so that both sides of a patch can be held at once.
 * Its parts have the same names in all our grammars.
 */
export class Node {
  parent: Node | undefined;
  /** The named children, without comments. */
  children: readonly Node[] = none;
  /** The node's own keywords, operators and brackets. */
  tokens: readonly string[] = none;
  /** Equal for code that differs only in layout, comments, quotes and redundant brackets. */
  shape = 0;

  constructor(
    readonly type: string,
    public field: string | undefined,
    private readonly source: string,
    readonly start: number,
    readonly end: number,
    readonly line: number,
    readonly endLine: number,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  child(...fields: string[]): Node | undefined {
    return this.children.find((child) => child.field !== undefined && fields.includes(child.field));
  }

  /** Innermost first. */
  ancestors(): Node[] {
    const found: Node[] = [];
    for (let node = this.parent; node; node = node.parent) found.push(node);
    return found;
  }

  /** This node and all below it, in source order. Nodes that `skip` accepts are left out with their subtrees. */
  walk(skip?: (node: Node) => boolean, found: Node[] = []): Node[] {
    found.push(this);
    for (const child of this.children) if (!skip?.(child)) child.walk(skip, found);
    return found;
  }

  contains(other: Node): boolean {
    return other === this || other.ancestors().includes(this);
  }

  /** Whether it contains the same code as `other`, which may be in another tree. */
  containsCopyOf(other: Node): boolean {
    return this.walk().some(({ shape }) => shape === other.shape);
  }

  /** The nodes of a statement, without the statements nested in it. */
  ownNodes(): Node[] {
    return this.walk((node) => isBlock(node) || isStatement(node));
  }

  names(): string[] {
    return this.walk().flatMap((node) => (isName(node) ? node.text : []));
  }

  /** The statement that it is, or is part of. */
  get statement(): Node {
    return [this, ...this.ancestors()].find(isStatement) ?? this;
  }

  /** The function around it, or the file. */
  get scope(): Node {
    const ancestors = this.ancestors();
    return ancestors.find(isFunction) ?? ancestors.at(-1) ?? this;
  }

  /** The name of the nearest named function around it. */
  get ownerName(): string | undefined {
    return this.ancestors().find((node) => isFunction(node) && node.definedName)?.definedName;
  }

  /** The name of a function or class, or of what it is assigned to. */
  get definedName(): string | undefined {
    const name = this.child('name') ?? this.parent?.assignment?.target ?? this.parent?.child('key');
    return name && lastWord(name.text);
  }

  get operator(): string {
    return this.tokens.join(' ');
  }

  get assignment(): Assignment | undefined {
    if (isDeclaration(this)) {
      const parts = this.children.filter((child) => !/type|modifiers/.test(child.field ?? child.type));
      return parts.length === 1 ? parts[0]?.assignment : undefined;
    }
    if (!isAssignment(this)) return undefined;
    const [target, value] = [this.child('left', 'name', 'pattern', 'property'), this.child('right', 'value')];
    return target && value && { target, value };
  }

  /** What is called, as written but without spaces: `os.path.join`, `panic!`. Empty for any other node. */
  get callee(): string {
    if (!isCall(this)) return '';
    const end = this.argumentList?.start ?? this.end;
    const text = this.source.slice(Math.max(this.start, end - 300), end);
    return text.replace(/^new\s+/, '').replace(/\s+/g, '');
  }

  /** The last name of the callee, without type arguments. */
  get calledName(): string {
    const { callee } = this;
    return callee && lastWord(callee.endsWith('>') ? callee.slice(0, callee.indexOf('<')) : callee);
  }

  get arguments(): readonly Node[] {
    const list = this.argumentList;
    return list?.type === 'generator_expression' ? [list] : (list?.children ?? []);
  }

  /** `x` in `x.f()`. */
  get receiver(): Node | undefined {
    const callee = this.child('function');
    return isMember(callee) ? callee?.children[0] : this.child('object');
  }

  private get argumentList(): Node | undefined {
    return this.child('arguments') ?? this.children.find((child) => child.type === 'token_tree');
  }
}
