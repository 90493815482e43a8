import type { Node } from './node';
import { isClass, isFunction } from './kinds';

const testCall = /^[fx]?(it|test|describe|suite|context|specify)\b|^t\.(test|Run)$/;
const hookCall = /^((test|t)\.)?(before|after)(Each|All)?$/;

/** Marks that keep a test from running or from counting, or that keep the others from running. */
export const switchedOff =
  /\b(it|test|describe|suite|context|t|this|ctx)(\.\w+)?\.(skip|only|todo|failing|fails|skipIf|runIf|Skip\w*)\b|\b[xf](it|test|describe)\(|\b(skip|only|todo) ?: ?(true|['"])|\bmark\.(skip|skipif|xfail)\b|\bpytest\.(skip|xfail|importorskip|exit)\(|@(unittest\.)?(skip\w*|expectedFailure)\b|\bskipTest\(|\bSkipTest\b|__test__ ?= ?False|@(Disabled|Ignore)\b|#\[(ignore|should_panic)|\/\/go:build|\bassume(True|False)\(|\[(Ignore|Fact\(Skip)|markTestSkipped/g;

/** The name of a test, a group of tests or a helper that a statement defines. Hooks, which act on others, have none. */
export function declaredName(statement: Node): string | undefined {
  if (testCall.test(statement.callee) && !hookCall.test(statement.callee))
    return `test ${statement.arguments[0]?.text}`;
  const definition = statement.child('definition', 'declaration') ?? statement;
  if (!isFunction(definition) && !isClass(definition) && !/^(type_|interface_|struct_|mod_item)/.test(definition.type))
    return undefined;
  const name = definition.definedName;
  const isHook =
    /^(set_?up|tear_?down|asyncSetUp|pytest_|load_tests$|run$|TestMain$|init$|assert|fail|__)/i.test(name ?? '') ||
    /autouse|@Before|@After/.test(statement.text);
  return isHook ? undefined : name;
}

/** Tests that live in a file of the program: a Rust test module or test function. */
export function isInlineTest(node: Node): boolean {
  if (!/^(mod_item|function_item)$/.test(node.type)) return false;
  const siblings = node.parent?.children ?? [];
  const before = siblings.slice(0, siblings.indexOf(node));
  const attributes = before.slice(before.findLastIndex((other) => other.type !== 'attribute_item') + 1);
  return attributes.some((attribute) => /\btest\b/.test(attribute.text) && !attribute.text.includes('not('));
}
