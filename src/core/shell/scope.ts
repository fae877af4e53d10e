import type { SyntaxNode } from 'unbash';
import type { Value } from './value';

/** What one shell remembers. A subshell sees all of it and changes none. */
export class Scope {
  /** What `pushd` left behind. */
  readonly folders: string[] = [];
  private readonly variables = new Map<string, readonly Value[]>();
  private readonly functions = new Map<string, SyntaxNode>();

  constructor(
    public cwd: string,
    private readonly parent?: Scope,
  ) {}

  child(cwd = this.cwd): Scope {
    return new Scope(cwd, this);
  }

  /** Every variable is an array. The positional parameters are the one named `@`. */
  get(name: string): readonly Value[] | undefined {
    return this.variables.get(name) ?? this.parent?.get(name);
  }

  set(name: string, values: readonly Value[]): void {
    this.variables.set(name, values);
  }

  functionNamed(name: string): SyntaxNode | undefined {
    return this.functions.get(name) ?? this.parent?.functionNamed(name);
  }

  define(name: string, body: SyntaxNode): void {
    this.functions.set(name, body);
  }
}
