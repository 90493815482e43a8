import * as vscode from 'vscode';
import type { SavedInvestigation } from '../../engine/api';
import { headline } from '../../failures';
import type { ViewMessage } from '../../protocol/messages';
import type { EntryView, Notice, NoticeAction, PanelState, Task } from '../../protocol/views';
import { TracefixError } from '../../system/errors';
import { captureFromDescription } from '../entry/description';
import { captureFromText } from '../entry/text';
import { commandIds } from '../ids';
import type { Capture } from '../inbox/capture';
import type { Entry, Inbox } from '../inbox/inbox';
import type { KeptFailures } from '../inbox/kept-failures';
import type { Markers } from '../inbox/markers';
import { muteEntry } from '../inbox/muting';
import { showLine } from '../lines';
import { loadEngine } from '../load-engine';
import { AttachmentTray } from '../review/attachment-tray';
import { noRecording, Review, type Reopened, type ReviewServices } from '../review/review';
import { findSubject, subjectOfRecord, type Subject } from '../review/subject';
import { errorNotice } from '../review/views';
import { Panel } from './panel';
import type { SavedList } from './saved-list';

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
  private review: Review | undefined;
  private notice: Notice | null = null;
  private box: PanelState['box'] = null;
  private readonly tray = new AttachmentTray();

  constructor(
    extensionUri: vscode.Uri,
    private readonly inbox: Inbox,
    private readonly markers: Markers,
    private readonly kept: KeptFailures,
    private readonly saved: SavedList,
    private readonly services: Omit<ReviewServices, 'onChange' | 'onSaved' | 'onMended' | 'tray'>,
  ) {
    this.panel = new Panel(
      extensionUri,
      () => this.state(),
      (message) => void this.attempt(() => this.handle(message)),
    );
    this.subscriptions = [
      this.panel,
      markers.onDidChange(this.panel.refresh),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('tracefix') && this.panel.refresh(),
      ),
    ];
  }

  /** Starts a review in place of the current one. It resolves once the review is on show, not when it ends. */
  async debug(capture: Capture, task: Task = 'fix'): Promise<void> {
    const subject = await findSubject(capture, task);
    if (subject) await Promise.all([this.open(subject), this.panel.reveal()]);
  }

  async stepIntoCrash(): Promise<void> {
    if (!this.review) throw noRecording();
    await this.review.stepIntoCrash();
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

  async stop(): Promise<void> {
    await this.review?.stop();
  }

  dispose(): void {
    for (const subscription of [...this.subscriptions, this.review]) subscription?.dispose();
  }

  private async open(subject: Subject, saved?: Reopened): Promise<void> {
    const onSaved = ({ id }: SavedInvestigation): void => {
      if (this.review === review) void this.attempt(() => this.saved.setOpen({ id, key: review.view.key }));
    };
    const onMended = (isMended: boolean): void => this.markers.setMended(subject.capture, isMended);
    const services = { ...this.services, tray: this.tray, onChange: this.panel.refresh, onSaved, onMended };
    const review = new Review(subject, services, saved);
    const earlier = this.review;
    earlier?.dispose();
    this.review = review;
    this.notice = null;
    this.box = null;
    if (subject.capture.origin !== 'description') this.tray.remove();
    this.panel.refresh();
    await Promise.all([earlier?.stop(), this.saved.setOpen(saved && { id: saved.record.id, key: saved.key })]);
    if (this.review === review) void review.start();
  }

  private async reopen(id: string, key = id): Promise<void> {
    const record = await (await loadEngine()).loadInvestigation(id);
    await this.open(await subjectOfRecord(record), { record, key });
  }

  private async close(): Promise<void> {
    const { review } = this;
    review?.dispose();
    this.review = undefined;
    this.tray.remove();
    this.panel.refresh();
    await Promise.all([review?.stop(), this.saved.setOpen(undefined)]);
    await this.saved.load();
  }

  /** The page has loaded. After a reload of the window, it gets back its list and the open investigation. */
  private async resume(): Promise<void> {
    this.kept.start();
    this.panel.refresh();
    await this.saved.load();
    const { open, views } = this.saved;
    if (open && !this.review && !this.box && views.some(({ id }) => id === open.id))
      await this.reopen(open.id, open.key);
  }

  private show(): Promise<void> {
    this.panel.refresh();
    return this.panel.reveal();
  }

  private async handle(message: ViewMessage): Promise<void> {
    if ('entryId' in message) {
      const entry = this.inbox.find(message.entryId);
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
        const capture = await captureFromText(message.text, 'Pasted text', this.inbox);
        return capture && this.debug(capture);
      }
      case 'described':
        if (this.services.connection.label || message.command.trim())
          return this.debug(captureFromDescription(message.text, message.command));
        throw new TracefixError(
          'no-model',
          'Only a model can work from words alone, and none is connected.',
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

  private async handleEntry(kind: Extract<ViewMessage, { entryId: string }>['kind'], entry: Entry): Promise<void> {
    const marker = this.markers.markerOf(entry);
    if (kind === 'debug') await this.debug(entry.capture);
    else if (kind === 'mute') await muteEntry(this.inbox, entry);
    else if (kind === 'dismiss') this.inbox.remove((other) => other === entry);
    else if (marker) await showLine(marker.uri, marker.line);
  }

  private state(): PanelState {
    return {
      entries: this.inbox.entries.map((entry) => this.entryView(entry)),
      mutedCount: this.inbox.mutes.list().length,
      model: this.services.connection.label,
      notice: this.notice,
      saved: this.saved.views,
      unreadable: this.saved.problems,
      box: this.box,
      attachments: this.tray.items.map(({ kind, name }) => ({ kind, name })),
      review: this.review?.view ?? null,
    };
  }

  private entryView(entry: Entry): EntryView {
    const { id, capture, count, tests } = entry;
    const marker = this.markers.markerOf(entry);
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
