import MarkdownIt from 'markdown-it';
import type { JSX } from 'preact';

// A model's words may hold no HTML, image or link. Emphasis is off too, because it would eat the marks of __init__.
const renderer = new MarkdownIt('zero').enable(['backticks', 'escape', 'fence', 'list', 'newline']);

export function Markdown({ text }: { text: string }): JSX.Element {
  const html = renderer.render(text.replace(/(?<=^|\s)\*\*(\w[^*\n]{0,200})\*\*/g, '$1'));
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}
