import { startPace } from '../../core/pace';
import { type Project, projectOf } from '../../core/project';
import type { Library } from '../library';
import { sessionHolding } from '../reading';
import { addDismissal, dismissalsIn } from '../store/dismissed';
import { headingOf } from '../summary';
import type { Pattern } from './pattern';
import { portable } from './portable';
import { type SkillText, skillFromPattern, skillFromSession } from './skillText';
import { dismissalOf, idOf, patternsIn, type Suggestion, suggestionOf } from './suggestions';
import { Trails, trailOf } from './trails';

const KEEP_TRAILS_MS = 10 * 60_000;

/** What a project's sessions keep doing. It is worked out when asked for, and never stored or run for a hook. */
export class Experience {
  private readonly projects = new Map<string, { readonly trails: Trails; usedAt: number }>();

  constructor(
    private readonly library: Library,
    private readonly home: string,
  ) {}

  async suggestions(project: Project): Promise<Suggestion[]> {
    return (await this.patterns(project)).map(suggestionOf);
  }

  async dismiss(project: Project, id: string): Promise<void> {
    const pattern = (await this.patterns(project)).find((each) => idOf(each) === id);
    if (!pattern) throw new Error(`This project has no suggestion ${id}.`);
    addDismissal(this.folderOf(project), dismissalOf(pattern));
  }

  /** `id` is a suggestion's, or that of any record of a session. */
  async skillFrom(project: Project, id: string): Promise<SkillText> {
    const isRecord = (await this.library.filesFor(project))[0].store.has(id);
    const pattern = isRecord ? undefined : (await this.patterns(project)).find((each) => idOf(each) === id);
    if (!isRecord && !pattern) throw new Error(`This project has no suggestion or session ${id}.`);
    const { catalog } = this.library.projects.open(project.key).store;
    const entry = sessionHolding(catalog, pattern?.trails[0]?.id ?? id);
    const { goal, cwd = project.root } = headingOf(catalog, entry);
    const clean = portable(this.home, [project.root, projectOf(cwd).root]);
    return pattern
      ? skillFromPattern(pattern, clean)
      : skillFromSession(goal, await trailOf(catalog, entry, startPace()), clean);
  }

  forget(projectKey: string): void {
    this.projects.delete(projectKey);
  }

  upkeep(): void {
    for (const [key, { usedAt }] of this.projects) if (performance.now() - usedAt > KEEP_TRAILS_MS) this.forget(key);
  }

  private async patterns(project: Project): Promise<Pattern[]> {
    const { key } = project;
    await this.library.filesFor(project);
    const kept = this.projects.get(key) ?? {
      trails: new Trails(() => this.library.projects.open(key).store.catalog),
      usedAt: 0,
    };
    kept.usedAt = performance.now();
    this.projects.set(key, kept);
    const pace = startPace();
    const patterns = await patternsIn(await kept.trails.recent(pace), dismissalsIn(this.folderOf(project)), pace);
    // What was forgotten meanwhile must not be in the answer.
    return this.projects.get(key) === kept ? patterns : this.patterns(project);
  }

  private folderOf({ key }: Project): string {
    return this.library.projects.open(key).folder;
  }
}
