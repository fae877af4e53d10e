import { HubClosing, messageOf } from '../core/errors';
import type { HubEvent, Outcome } from '../core/events';
import type { Log } from '../core/log';
import type { Machine } from '../core/machine';
import { hubPaths } from '../core/paths';
import type { Patience } from '../core/patience';
import type { Project } from '../core/project';
import type { MemoryRecord } from '../core/records';
import { isOpenTo, type MemorySettings } from '../core/settings/settings';
import { Browser } from './browse/browser';
import { recordOf } from './capture';
import { Experience } from './experience/experience';
import { Library, type OnForgetting } from './library';
import { type LostEvent, Recall } from './recall/recall';
import { enforceSizeCap } from './store/sizeCap';

/** With the id of the record that the event was stored as. */
export type Remembered = Outcome & { readonly record?: string };

const CHECK_SIZE_EVERY_MS = 60_000;

/** Memory as hooks meet it, and its upkeep. The calls of the tools and commands work on its `library`. */
export class Memory {
  readonly library: Library;
  readonly experience: Experience;
  private readonly recall: Recall;
  private readonly browser: Browser;
  private sizeCheckedAt = -Infinity;
  private sizeCheck: Promise<void> = Promise.resolve();

  constructor(machine: Machine, log: Log, onForgetting: OnForgetting) {
    this.library = new Library(hubPaths(machine), log, (project, sessions) => {
      this.experience.forget(project);
      onForgetting(project, sessions);
    });
    this.experience = new Experience(this.library, machine.home);
    this.browser = new Browser(machine, this.library);
    this.recall = new Recall(this.library);
  }

  /** Throws when the event could not be stored. A failed recall only costs the recall. */
  async handle(event: HubEvent, project: Project, settings: MemorySettings, patience: Patience): Promise<Remembered> {
    const isOpen = isOpenTo(settings, event.harness);
    const browsed = this.browser.handle(event, project, isOpen);
    if (browsed || !isOpen) return browsed ?? {};
    const record = this.capture(event, project, settings);
    try {
      return { record: record?.id, inject: await this.recall.textFor(event, project, settings.recallTokens, patience) };
    } catch (error) {
      if (error instanceof HubClosing) throw error;
      this.library.log(`Recall failed: ${messageOf(error)}`);
      return { record: record?.id };
    }
  }

  /** The reply to this event never arrived. */
  takeBack(event: LostEvent, project: Project, settings: MemorySettings): void {
    if (isOpenTo(settings, event.harness)) this.recall.takeBack(event, project);
  }

  upkeep(maxMegabytes: number): void {
    void this.library.drainSpool(true);
    this.library.projects.upkeep();
    this.library.answers.expire();
    this.experience.upkeep();
    if (performance.now() - this.sizeCheckedAt > CHECK_SIZE_EVERY_MS) void this.checkSize(maxMegabytes);
  }

  async tidy(maxMegabytes: number): Promise<void> {
    await this.library.drainSpool();
    await this.library.projects.saveAll();
    await this.checkSize(maxMegabytes);
  }

  close(): Promise<void> {
    this.library.answers.clear();
    return this.library.projects.close();
  }

  private capture(event: HubEvent, project: Project, { capture }: MemorySettings): MemoryRecord | undefined {
    const record = recordOf(event, project);
    if (record && capture) this.library.addOnce(project.key, record);
    else if (record) this.library.projects.open(project.key).forgotten.addPause(record);
    return capture ? record : undefined;
  }

  private checkSize(maxMegabytes: number): Promise<void> {
    const { projects, paths, log } = this.library;
    this.sizeCheckedAt = performance.now();
    this.sizeCheck = this.sizeCheck
      .then(() => enforceSizeCap(projects, paths, maxMegabytes, log))
      .catch((error) =>
        error instanceof HubClosing ? undefined : log(`The size cap was not applied: ${messageOf(error)}`),
      );
    return this.sizeCheck;
  }
}
