import MarkdownIt from 'markdown-it';
import { h, type ComponentChildren, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { CodeBlock } from '../code/code-block';
import { Linked } from './links';

// A model's words may hold no HTML, image or link. Emphasis is off too, because it would eat the marks of __init__.
const parser = new MarkdownIt('zero').enable(['backticks', 'escape', 'fence', 'list', 'newline']);

type Token = ReturnType<typeof parser.parse>[number];

export function Markdown({ text }: { text: string }): JSX.Element {
  return useMemo(() => {
    const plain = text.replace(/(?<=^|\s)\*\*(\w[^*\n]{0,200})\*\*/g, '$1').replace(/^#{2,6} (?=\w)/gm, '');
    return <div class="markdown">{elements(parser.parse(plain, {}).values())}</div>;
  }, [text]);
}

/** Reads tokens up to the one that closes the current element. */
function elements(tokens: Iterator<Token, undefined>): ComponentChildren[] {
  const children: ComponentChildren[] = [];
  for (let token = tokens.next().value; token && token.nesting >= 0; token = tokens.next().value) {
    if (token.nesting === 0) children.push(leaf(token));
    else if (token.hidden) children.push(elements(tokens));
    else children.push(h(token.tag, { start: token.attrGet('start') ?? undefined }, elements(tokens)));
  }
  return children;
}

function leaf({ type, content, children, info }: Token): ComponentChildren {
  if (children) return elements(children.values());
  if (type === 'fence') return <CodeBlock text={content.trimEnd()} language={info.trim()} />;
  if (type.endsWith('break')) return ' ';
  const text = <Linked text={content} />;
  return type === 'code_inline' ? <code>{text}</code> : text;
}
