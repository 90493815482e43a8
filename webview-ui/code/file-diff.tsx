import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { FileView, HunkView } from '../../src/protocol/views';
import { useRemembered } from '../memory';
import { Button, IconButton, counted } from '../widgets/controls';
import { PlaceLink, useOpener } from '../widgets/links';
import { coloured } from './code-block';
import { markedSpans, rowsOf, withUnbrokenIndent, type Row } from './diff-rows';

const signs = { added: '+', removed: '−', context: ' ' } as const;
/** A longer diff starts cut to this, so that the proof below it stays in sight. */
const previewLines = 24;
const linesPerBlock = 50;

interface FileDiffProps {
  readonly file: FileView;
  /** The side that the file on disk is on, which is where links lead. */
  readonly side?: 'before' | 'after';
  /** Hides the unchanged lines. */
  readonly compact?: boolean;
  readonly onOpenDiff?: () => void;
}

export function FileDiff({ file, side = 'before', compact, onOpenDiff }: FileDiffProps): JSX.Element {
  const { path, status, hunks, cut } = file;
  const [whole, setWhole] = useRemembered(`whole/${path}`, false);
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const isLong = lines.length > previewLines * 2;
  const isPreview = isLong && !whole;
  const changed = lines.filter(({ kind }) => kind !== 'context');
  const added = changed.filter(({ kind }) => kind === 'added').length;
  const body = useMemo(
    () =>
      (isPreview ? firstLines(hunks) : hunks).map((hunk, index) => (
        <HunkRows key={index} hunk={hunk} path={path} side={side} isFirst={index === 0} />
      )),
    [hunks, isPreview, path, side],
  );
  const digits = String(Math.max(lines.at(-1)?.before ?? 0, lines.at(-1)?.after ?? 0, 10)).length;
  return (
    <div class={compact ? 'diff compact' : 'diff'} style={{ '--digits': `${digits}ch` }}>
      <div class="row file">
        <span class="grow">
          <PlaceLink place={{ path, line: changed[0]?.[side] }}>{path}</PlaceLink>{' '}
          {status && <span class="quiet">({status})</span>}
        </span>
        <span class="quiet tally">
          +{added} −{changed.length - added}
        </span>
        {isLong && whole && <IconButton icon="fold" label={`Show less of ${path}`} onClick={() => setWhole(false)} />}
        {onOpenDiff && <IconButton icon="diff" label={`Open ${path} in the diff editor`} onClick={onOpenDiff} />}
      </div>
      <div class="lines code">{body}</div>
      {isPreview && (
        <div class="more">
          <Button look="link" onClick={() => setWhole(true)}>
            Show all {counted(lines.length, 'line')}
          </Button>
        </div>
      )}
      {cut && !isPreview && <p class="more quiet">This diff is too long to show whole here.</p>}
    </div>
  );
}

function firstLines(hunks: readonly HunkView[]): HunkView[] {
  let room = previewLines;
  return hunks.flatMap((hunk) => {
    const lines = hunk.lines.slice(0, room);
    room -= lines.length;
    return lines.length > 0 ? [{ ...hunk, lines }] : [];
  });
}

interface Where {
  readonly path: string;
  readonly side: 'before' | 'after';
}

function HunkRows({ hunk, path, side, isFirst }: Where & { hunk: HunkView; isFirst: boolean }): JSX.Element {
  const rows = useMemo(() => rowsOf(hunk, path.split('.').at(-1) ?? ''), [hunk, path]);
  const line = rows.find(({ kind }) => kind !== 'context')?.[side];
  const blocks = Array.from({ length: Math.ceil(rows.length / linesPerBlock) }, (_, index) =>
    rows.slice(index * linesPerBlock, (index + 1) * linesPerBlock),
  );
  return (
    <>
      {!isFirst && (
        <div class="gap">
          <PlaceLink place={{ path, line }}>Line {line}</PlaceLink>
        </div>
      )}
      {blocks.map((block, index) => (
        <Block key={index} rows={block} path={path} side={side} eager={index === 0} />
      ))}
    </>
  );
}

/** Until it comes near the screen, a block of a long hunk is one node of plain text. */
function Block({ rows, path, side, eager }: Where & { rows: readonly Row[]; eager: boolean }): JSX.Element {
  const [isNear, setNear] = useState(eager);
  const element = useRef<HTMLDivElement>(null);
  const open = useOpener(path);
  useEffect(() => {
    if (isNear || !element.current) return undefined;
    const observer = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setNear(true), {
      root: document,
      rootMargin: '800px',
    });
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [isNear]);
  if (!isNear) {
    return (
      <div ref={element} class="far">
        {rows.map(({ kind, text }) => `${signs[kind]} ${text}`).join('\n')}
      </div>
    );
  }
  return (
    <div>
      {rows.map((row) => (
        <div class={`line ${row.kind}`}>
          <span class={open ? 'numbers opens' : 'numbers'} aria-hidden="true" onClick={() => open?.(row[side])}>
            <span class="before">{row.kind !== 'added' && row.before}</span>
            <span class="after">{row.kind !== 'removed' && row.after}</span>
          </span>
          <span class="sign">{signs[row.kind]}</span>
          <span class="text" style={{ '--indent': `${/^ */.exec(row.text)?.[0].length}ch` }}>
            {coloured(withUnbrokenIndent(markedSpans(row)))}
          </span>
        </div>
      ))}
    </div>
  );
}
