import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Versions } from '../connectors/running/versions';
import { PathWatcher } from './pathWatcher';
import { openPaths, trustedRoots } from './ui/folders';
import { learnHarnessNames } from './ui/harnessNames';
import { type Failure, failureOf } from './wiring/failure';
import type { Survey } from './wiring/survey';
import type { Wiring } from './wiring/wiring';

const GATHER_CHANGES_MS = 200;
/** Keeps "3 minutes ago" true. */
const REFRESH_EVERY_MS = 60_000;

/** Keeps a survey of the machine and the open folders current. Every view draws from it. */
export class Monitor {
  /** Undefined until the first one is in. */
  survey: Survey | undefined;
  /** Why the last attempt at a survey failed, if it did. */
  failure: Failure | undefined;
  /** These follow a survey, which must not wait for slow programs. */
  versions: Versions = {};

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly watcher = new PathWatcher(() => this.refreshSoon());
  private readonly ticker = setInterval(() => this.refreshSoon(), REFRESH_EVERY_MS);
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.refreshSoon()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.refreshSoon()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && this.refreshSoon()),
  );
  private timer: NodeJS.Timeout | undefined;
  private isAskingVersions = false;
  private latest: Promise<unknown> = Promise.resolve();

  constructor(private readonly wiring: Wiring) {
    this.refreshSoon();
  }

  /** A survey that begins after this call. Rejects if it fails, which the views then show. */
  refresh(): Promise<Survey> {
    const survey = this.takeSurvey();
    this.latest = survey.catch(() => {});
    return survey;
  }

  /** Requests collapse into one, also while a slow survey is under way. */
  refreshSoon(): void {
    this.timer ??= setTimeout(async () => {
      await this.latest;
      this.timer = undefined;
      this.refresh().catch(() => {});
    }, GATHER_CHANGES_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    clearInterval(this.ticker);
    vscode.Disposable.from(this.listeners, this.watcher, this.changed).dispose();
  }

  private async takeSurvey(): Promise<Survey> {
    try {
      this.survey = await this.wiring.call('survey', trustedRoots());
      this.failure = undefined;
      learnHarnessNames(this.survey.names);
      this.watcher.watch(this.survey.sources);
      void this.askVersions(this.survey);
      return this.survey;
    } catch (error) {
      this.failure = failureOf(error);
      throw error;
    } finally {
      this.changed.fire();
    }
  }

  private async askVersions({ harnesses }: Survey): Promise<void> {
    if (this.isAskingVersions) return;
    this.isAskingVersions = true;
    const ids = harnesses.map(({ id }) => id);
    const versions = await this.wiring.call('versions', ids, openPaths()).catch(() => this.versions);
    this.isAskingVersions = false;
    if (this.survey?.harnesses.some(({ id }) => !ids.includes(id))) this.refreshSoon();
    if (isDeepStrictEqual(versions, this.versions)) return;
    this.versions = versions;
    this.changed.fire();
  }
}
