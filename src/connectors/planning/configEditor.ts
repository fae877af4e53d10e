import { messageOf } from '../../core/errors';
import { shortHash } from '../../core/hash';
import { OWNER_MARK } from '../../core/product';
import { ConfigError } from '../configError';
import { applyToData, isTable, membersOf, nestedUnder, valueAt } from '../formats/data';
import type { ConfigDocument, DataPath, Edit, Json } from '../formats/format';
import { remember } from '../formats/recent';
import type { ConfigFile, JsonObject } from '../parts';
import type { Draft, Finding } from './draft';
import { type ConfigRecord, emptyRecord } from './manifest';

/** Edits one config file in a draft, and records what it takes to give the file back as it was. */
export class ConfigEditor {
  readonly record: ConfigRecord;
  private readonly place: string;
  private readonly before: string | undefined;
  /** Nothing in the file, as we find it, is of our making. */
  private readonly isPristine: boolean;
  private document: ConfigDocument;
  /** Checking an edit means parsing the whole file, so edits reach the text together, once that is needed. */
  private readonly unwritten: Edit[] = [];
  private edited: unknown;

  constructor(
    readonly draft: Draft,
    readonly file: ConfigFile,
  ) {
    this.place = draft.disk.resolve(file.path);
    this.before = draft.text(file.path);
    this.document = draft.document(file);
    this.edited = this.document.data;
    const known = draft.manifest.configs[this.place];
    this.record = { ...emptyRecord(false), ...known };
    this.isPristine =
      !this.document.text.includes(OWNER_MARK) &&
      this.record.permissions.length === 0 &&
      !this.record.containers.some(({ path }) => valueAt(this.data, path));
    if (this.isPristine) this.record = { ...this.record, containers: [] };
    if (this.before === undefined) this.record = emptyRecord(true);
  }

  get data(): unknown {
    return this.edited;
  }

  refuse(path: DataPath, cause: string): never {
    throw new ConfigError(this.file.path, this.document.lineOf(path), cause);
  }

  report(label: string, fault: Finding['fault']): void {
    this.draft.findings.push({ subject: `${label} in ${this.file.path}`, fault });
  }

  /** Adds a member under `key`, or with no key an item, creating the containers on the way. */
  add(at: readonly string[], key: string | undefined, value: Json): void {
    const depth = at.findIndex((_, index) => valueAt(this.data, at.slice(0, index + 1)) == null);
    if (depth < 0) {
      this.edit(key === undefined ? { kind: 'append', path: at, value } : { kind: 'set', path: [...at, key], value });
      return;
    }
    for (let length = depth + 1; length <= at.length; length++) this.claim(at.slice(0, length));
    const innermost: Json = key === undefined ? [value] : { [key]: value };
    this.edit({ kind: 'set', path: at.slice(0, depth + 1), value: nestedUnder(at.slice(depth + 1), innermost) });
  }

  /** Puts containers in the map at `at`, which need not exist yet. They are all ours to take back. */
  addContainers(at: readonly string[], containers: JsonObject): void {
    const edits = Object.entries(containers).map(([key, value]) => ({
      kind: 'set' as const,
      path: [...at, key],
      value,
    }));
    for (const { path } of edits) this.claim(path);
    if (valueAt(this.data, at) != null) this.edit(...edits);
    else {
      this.claim(at);
      this.add(at.slice(0, -1), at.at(-1), containers);
    }
  }

  edit(...edits: Edit[]): void {
    for (const edit of edits) {
      if (edit.kind === 'remove' && valueAt(this.data, edit.path) === undefined) continue;
      this.edited = this.safely(edit, () => applyToData(this.data, edit));
      this.unwritten.push(edit);
    }
  }

  /** With no record of the file, containers that hold entries of ours are taken to have come with them. */
  adopt(container: readonly string[]): void {
    if (this.draft.manifest.configs[this.place]) return;
    for (let length = 1; length <= container.length; length++) this.claim(container.slice(0, length));
  }

  addRequiredKeys(): void {
    for (const [key, value] of Object.entries(this.file.required ?? {})) {
      if (valueAt(this.data, [key]) !== undefined) continue;
      this.report(`The key "${key}"`, 'is missing');
      this.add([], key, value);
      this.record.required = [...new Set([...this.record.required, key])];
    }
  }

  /** Puts the edits in the draft, for a file that a connected harness still needs. */
  keep(): void {
    const { draft, file, before } = this;
    if (this.text === (before ?? '')) return;
    this.removeEmptyContainers();
    if (!this.isAsWritten) {
      draft.keepOriginal(file.path, this.isPristine ? before : undefined);
      this.record.original = shortHash(before ?? '');
    }
    const restorable = this.isAsWritten || this.isPristine ? shortHash(this.text) : undefined;
    draft.manifest.configs[this.place] = { ...this.record, restorable };
    draft.write(file.path, this.text);
  }

  /** Puts the edits in the draft, and takes back all else that we did to the file. */
  release(): void {
    const { draft, file } = this;
    const kept = this.isAsWritten ? draft.original(file.path) : undefined;
    const original = shortHash(kept ?? '') === this.record.original ? kept : undefined;
    if (this.before !== undefined) draft.write(file.path, original ?? this.textWithoutUs());
    draft.keepOriginal(file.path, undefined);
    delete draft.manifest.configs[this.place];
  }

  /** Puts the edits in the draft as the user's own: nothing is recorded, so an uninstall leaves them. */
  handOver(modeIfNew?: number): void {
    this.draft.write(this.file.path, this.text, modeIfNew);
  }

  private get text(): string {
    const edits = this.unwritten.splice(0);
    if (edits.length === 0) return this.document.text;
    try {
      this.document = this.document.edit(edits);
    } catch {
      // One at a time, to say which edit is at fault.
      for (const edit of edits) this.document = this.safely(edit, () => this.document.edit([edit]));
    }
    this.edited = this.document.data;
    return remember(this.file, this.document).text;
  }

  private safely<T>({ path }: Edit, change: () => T): T {
    try {
      return change();
    } catch (error) {
      this.refuse(path, `It is not safe to edit: ${messageOf(error)}.`);
    }
  }

  private get isAsWritten(): boolean {
    return this.before !== undefined && this.record.restorable === shortHash(this.before);
  }

  private textWithoutUs(): string | undefined {
    if (this.record.createdFile && this.record.original === shortHash('') && this.isAsWritten) return undefined;
    this.removeEmptyContainers();
    // Required keys stay as long as the user has anything else in the file.
    const keys = membersOf(this.data).map(([key]) => String(key));
    if (keys.every((key) => this.record.required.includes(key))) {
      for (const key of keys) this.edit({ kind: 'remove', path: [key] });
    }
    const { text } = this;
    return this.record.createdFile && /^[\s{}]*$/.test(text) ? undefined : text;
  }

  private claim(path: readonly string[]): void {
    const others = this.record.containers.filter((known) => JSON.stringify(known.path) !== JSON.stringify(path));
    this.record.containers = [...others, valueAt(this.data, path) === null ? { path, wasNull: true } : { path }];
  }

  private removeEmptyContainers(): void {
    for (const container of this.record.containers.toSorted((a, b) => a.path.length - b.path.length).reverse()) {
      const { path, wasNull } = container;
      const value = valueAt(this.data, path);
      if (membersOf(value).length > 0) continue;
      if (isTable(value) || Array.isArray(value)) {
        this.edit(wasNull ? { kind: 'set', path, value: null } : { kind: 'remove', path });
      }
      this.record.containers = this.record.containers.filter((other) => other !== container);
    }
  }
}
