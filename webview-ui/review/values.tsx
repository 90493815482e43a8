import type { JSX, TargetedKeyboardEvent } from 'preact';
import { useState } from 'preact/hooks';
import type { ValueView } from '../../src/protocol/findings';
import type { ReviewView } from '../../src/protocol/views';
import { moveWithArrows } from '../focus';
import { send } from '../host';
import { useRemembered } from '../memory';
import { Button, Fold, Icon } from '../widgets/controls';
import { PlaceLink } from '../widgets/links';

export function Values({ review }: { review: ReviewView }): JSX.Element | null {
  const frames = review.recording?.frames.toReversed() ?? [];
  if (frames.length === 0) return null;
  return (
    <section class="values" aria-label="Values at the crash">
      <Fold name="values" title="Values at the crash" open={review.files.length === 0}>
        {frames.map((frame, index) => (
          <div key={index} class="frame">
            <Fold name={`frame/${index}`} title={<strong>{frame.function}</strong>} open={index === 0}>
              <Tree
                name={`tree/${index}`}
                label={`Variables of ${frame.function}`}
                values={frame.variables.filter(({ kind }) => kind !== 'definition')}
              />
            </Fold>
            <PlaceLink place={frame}>{`${frame.path.split('/').at(-1)}:${frame.line}`}</PlaceLink>
          </div>
        ))}
      </Fold>
      <Button look="link" onClick={() => send({ kind: 'stepIntoCrash', reviewId: review.id })}>
        <Icon name="debug-alt-small" /> Step into the Crash
      </Button>
    </section>
  );
}

interface TreeRow {
  /** Its index among its siblings, after those of its ancestors: `0.2`. */
  readonly id: string;
  readonly value: ValueView;
}

function visibleRows(values: readonly ValueView[], expanded: readonly string[], parent = ''): TreeRow[] {
  return values.flatMap((value, index) => {
    const id = `${parent}${index}`;
    if (!expanded.includes(id)) return [{ id, value }];
    const rest = value.cut ? [{ name: '…', type: '', preview: 'more was not recorded' }] : [];
    return [{ id, value }, ...visibleRows([...(value.children ?? []), ...rest], expanded, `${id}.`)];
  });
}

/** Works as the debug view's tree does: one tab stop, and arrows to move, open and close. */
function Tree({ name, label, values }: { name: string; label: string; values: readonly ValueView[] }): JSX.Element {
  const [stored, store] = useRemembered(name, '');
  const [current, setCurrent] = useState('0');
  if (values.length === 0) return <p class="quiet indented">No variables.</p>;
  const expanded = stored.split(' ').filter(Boolean);
  const row = ({ id, value }: TreeRow): JSX.Element => {
    const isOpen = value.children?.length ? expanded.includes(id) : undefined;
    const level = id.split('.').length;
    const toggle = (): void => {
      if (isOpen !== undefined)
        store((isOpen ? expanded.filter((other) => other !== id) : [...expanded, id]).join(' '));
    };
    const onKeyDown = (event: TargetedKeyboardEvent<HTMLElement>): void => {
      const parent = `[data-id="${id.replace(/\.?\d+$/, '')}"]`;
      if (['Enter', ' ', isOpen ? 'ArrowLeft' : 'ArrowRight'].includes(event.key)) toggle();
      else if (event.key === 'ArrowLeft')
        event.currentTarget.parentElement?.querySelector<HTMLElement>(parent)?.focus();
      else if (event.key === 'ArrowRight') (event.currentTarget.nextElementSibling as HTMLElement | null)?.focus();
      else return;
      event.preventDefault();
    };
    const facts = [value.type, value.shape?.join(' × '), value.columns?.join(', ')].filter(Boolean).join(' · ');
    return (
      <li
        key={id}
        role="treeitem"
        data-id={id}
        aria-level={level}
        aria-expanded={isOpen}
        tabIndex={id === current ? 0 : -1}
        style={{ '--level': level }}
        onFocus={() => setCurrent(id)}
        onClick={toggle}
        onKeyDown={onKeyDown}
      >
        <Icon name={isOpen === undefined ? 'blank' : isOpen ? 'chevron-down' : 'chevron-right'} />
        <span class="grow value" title={`${facts}\n${value.preview}`}>
          <span class="hljs-property">{value.name}</span> <span class={scopeOf(value)}>{value.preview}</span>{' '}
          <span class="quiet">{facts}</span>
        </span>
      </li>
    );
  };
  return (
    <ul class="plain tree code" role="tree" aria-label={label} onKeyDown={(event) => moveWithArrows(event, 'li')}>
      {visibleRows(values, expanded).map(row)}
    </ul>
  );
}

function scopeOf({ preview }: ValueView): string {
  if (/^b?["'`]/.test(preview)) return 'hljs-string';
  if (/^-?\d/.test(preview)) return 'hljs-number';
  return /^(?:None|True|False|null|undefined|true|false|NaN)$/.test(preview) ? 'hljs-literal' : '';
}
