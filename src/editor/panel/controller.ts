import * as vscode from 'vscode';
import type { SavedInvestigation } from '../../engine/api';
import { headline } from '../../failures';
import type { ViewMessage } from '../../protocol/messages';
import type { EntryView, Notice, NoticeAction, PanelState, ReviewTask } from '../../protocol/views';
import { forEditor } from '../../system/advice';
import { TracefixError } from '../../system/errors';
import { captureFromDescription } from '../entry/description';
import { captureFromText } from '../entry/text';
import { commandIds } from '../ids';
import type { Capture } from '../inbox/capture';
import type { InboxEntry } from '../inbox/inbox';
import { muteEntry } from '../inbox/muting';
import { showLine } from '../lines';
import { errorNotice } from '../notices';
import { AttachmentTray } from '../review/attachment-tray';
import type { Reopened, Review } from '../review/review';
import { findSubject, subjectOfRecord, type ReviewSubject } from '../review/subject';
import type { Parts } from '../services';
import { Panel } from './panel';
import { SavedList } from './saved-list';

const actionCommands: Readonly<Record<NoticeAction, readonly [id: string, ...args: string[]]>> = {
  paste: [commandIds.paste],
  describe: [commandIds.describe],
  findHang: [commandIds.findHang],
  profileCpu: [commandIds.profileCpu],
  profileMemory: [commandIds.profileMemory],
  runWithTracefix: [commandIds.runWithTracefix],
  connectModel: [commandIds.connectModel],
  unmute: [commandIds.unmute],
  openSettings: ['workbench.action.openSettings', 'tracefix'],
};

/** Owns what the panel shows: the list, a notice, a text box and one review at a time. */
export class PanelController implements vscode.Disposable {
  readonly panel: Panel;
  private readonly subscriptions: vscode.Disposable[];
  private readonly saved: SavedList;
  private review: Review | undefined;
  private notice: Notice | null = null;
  private box: PanelState['box'] = null;
  private readonly tray = new AttachmentTray();

  constructor(private readonly parts: Parts) {
    const { context, inbox, markers } = parts;
    this.saved = new SavedList(context.workspaceState);
    this.panel = new Panel(
      context.extensionUri,
      () => this.state(),
      (message) => void this.attempt(() => this.handle(message)),
    );
    this.subscriptions = [
      this.panel,
      inbox.onChange(this.panel.refresh),
      markers.onDidChange(this.panel.refresh),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('tracefix') && this.panel.refresh(),
      ),
    ];
  }

  /** Starts a review in place of the current one. It resolves once the review is on show, not when it ends. */
  async debug(capture: Capture, task: ReviewTask = 'fix'): Promise<void> {
    const subject = await findSubject(capture, task);
    if (subject) await Promise.all([this.open(subject), this.panel.reveal()]);
  }

  async stepIntoCrash(): Promise<void> {
    if (this.review?.view.recording) return this.review.stepIntoCrash();
    const nextStep = 'Choose Debug with AI on a Python or Node failure, and let it run.';
    throw new TracefixError('no-recording', 'No values have been recorded yet.', nextStep);
  }

  tell(notice: Notice): Promise<void> {
    this.notice = notice;
    return this.show();
  }

  openBox(box: NonNullable<PanelState['box']>): Promise<void> {
    this.box = box;
    this.notice = null;
    return this.show();
  }

  /** Runs something that the user asked for. An error ends in the panel, not in a pop-up. */
  async attempt(action: () => Thenable<unknown> | void): Promise<void> {
    try {
      await action();
    } catch (error) {
      await this.tell(errorNotice(error));
    }
  }

  /** What was said of the model before no longer holds. */
  modelConnected(): void {
    const isAboutModel = ({ actions }: Notice): boolean => actions.includes('connectModel');
    if (this.notice && isAboutModel(this.notice)) this.notice = null;
    this.review?.dropNotices(isAboutModel);
    this.panel.refresh();
  }

  async shutDown(): Promise<void> {
    await this.review?.close();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
    void this.shutDown();
  }

  /** One that `isResumed` was not asked for, so it replaces nothing that has come meanwhile. */
  private async open(subject: ReviewSubject, saved?: Reopened, isResumed = false): Promise<void> {
    const { editorReview } = await import('../review/editor-host');
    if (isResumed && (this.review || this.box)) return;
    const onSaved = ({ id }: SavedInvestigation): void => {
      if (this.review !== review || this.saved.open?.id === id) return;
      void this.attempt(() => this.saved.setOpen({ id, key: review.view.key }));
    };
    const review = editorReview(subject, this.parts, { tray: this.tray, onChange: this.panel.refresh, onSaved }, saved);
    const closing = this.review?.close();
    this.review = review;
    if (!isResumed) this.notice = null;
    this.box = null;
    if (subject.capture.origin !== 'description') this.tray.remove();
    this.panel.refresh();
    const open = saved && { id: saved.record.id, key: saved.key };
    await Promise.all([closing, this.attempt(() => this.saved.setOpen(open))]);
    if (this.review === review) void review.start();
  }

  private async reopen(id: string): Promise<void> {
    const record = await this.saved.read(id);
    await this.open(await subjectOfRecord(record, this.parts.inbox), { record, key: id });
  }

  private async close(): Promise<void> {
    const closing = this.review?.close();
    this.review = undefined;
    this.tray.remove();
    this.panel.refresh();
    await Promise.all([closing, this.saved.setOpen(undefined)]);
    await this.saved.load();
  }

  /** The page has loaded. After a reload of the window, it gets back the open investigation. */
  private async resume(): Promise<void> {
    this.panel.refresh();
    await this.saved.load();
    const { open } = this.saved;
    if (!open || this.review || this.box) return;
    // It may have been deleted since, and the list tells of one that is damaged.
    const record = await this.saved.read(open.id).catch(() => undefined);
    const subject = record && (await subjectOfRecord(record, this.parts.inbox));
    if (subject) await this.open(subject, { record, key: open.key }, true);
  }

  private show(): Promise<void> {
    this.panel.refresh();
    return this.panel.reveal();
  }

  private async handle(message: ViewMessage): Promise<void> {
    if ('entryId' in message) {
      const entry = this.parts.inbox.find(message.entryId);
      if (entry) await this.handleEntry(message.kind, entry);
    } else if (message.kind === 'close') await this.close();
    else if ('reviewId' in message) await this.review?.handle(message);
    else await this.handleInput(message);
    this.panel.refresh();
  }

  private async handleInput(message: ViewMessage): Promise<void> {
    switch (message.kind) {
      case 'ready':
        return this.resume();
      case 'reopen':
        return this.reopen(message.savedId);
      case 'forget':
        return this.saved.delete(message.savedId);
      case 'action':
        return vscode.commands.executeCommand(...actionCommands[message.action]);
      case 'pasted': {
        const capture = await captureFromText(message.text, 'Pasted text', this.parts.inbox);
        return capture && this.debug(capture);
      }
      case 'described':
        if (this.parts.connection.isConnected || message.command.trim())
          return this.debug(captureFromDescription(message.text, message.command));
        throw new TracefixError(
          'no-model',
          'Working from a description needs a model, and none is connected.',
          'Connect one, or give a command that fails.',
        );
      case 'attach':
        return this.tray.pick();
      case 'pastedImage':
        return this.tray.add('Pasted image', Buffer.from(message.base64, 'base64'));
      case 'detach':
        return this.tray.remove(this.tray.items.slice(message.attachment, message.attachment + 1));
      case 'closeBox':
        this.box = null;
        return this.tray.remove();
      default:
        this.notice = null;
    }
  }

  private async handleEntry(kind: Extract<ViewMessage, { entryId: string }>['kind'], entry: InboxEntry): Promise<void> {
    const marker = this.parts.markers.markerOf(entry);
    if (kind === 'debug') await this.debug(entry.capture);
    else if (kind === 'mute') await muteEntry(this.parts, entry);
    else if (kind === 'dismiss') this.parts.inbox.remove((other) => other === entry);
    else if (marker) await showLine(marker.uri, marker.line);
  }

  private state(): PanelState {
    return {
      entries: this.parts.inbox.entries.map((entry) => this.entryView(entry)),
      unwatched: this.parts.unwatched.names,
      mutedCount: this.parts.inbox.mutes.list().length,
      model: this.parts.connection.label,
      notice: this.notice,
      saved: this.saved.views,
      unreadable: this.saved.problems.map(forEditor),
      box: this.box,
      attachments: this.tray.items.map(({ kind, name }) => ({ kind, name })),
      review: this.review?.view ?? null,
    };
  }

  private entryView(entry: InboxEntry): EntryView {
    const { id, capture, count, tests } = entry;
    const marker = this.parts.markers.markerOf(entry);
    return {
      id,
      count,
      tests,
      headline: headline(capture.failure),
      origin: capture.label,
      place: marker ? `${marker.label}:${marker.line}` : null,
    };
  }
}
