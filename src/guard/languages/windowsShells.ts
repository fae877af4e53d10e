// PowerShell and cmd, as far as their common forms go: pipelines, quotes, variables, groups and blocks.
import {
  concatenated,
  LONGEST_TEXT,
  NOTHING,
  PastLimit,
  SOMETHING,
  UNKNOWN,
  UNSET,
  type Value,
} from '../../core/shell/value';
import { write } from '../files/access';
import { isSecretVariable } from '../files/secrets';
import type { Invocation } from '../programs/invocation';
import { runCmdlet } from './cmdlets';

type Language = 'powershell' | 'cmd';

const TOKENS = {
  powershell:
    /\n|[ \t\r,]+|`\r?\n|<#[\s\S]*?(?:#>|$)|#[^\n]*|@'[\s\S]*?(?:\n'@|$)|@"[\s\S]*?(?:\n"@|$)|[$@]?[({]|[)};]|&&|\|\|?|&|[\d*]?>>?(?:&\d)?|(?:'[^']*'?|"(?:[^"`]|`[\s\S])*"?|\$\{[^}]*\}?|`.|[^\s,;|&(){}>'"`])+|[\s\S]/gy,
  cmd: /\n|[ \t\r]+|[()]|&&?|\|\|?|\d?>>?(?:&\d)?|(?:"[^"]*"?|[^\s|&()>"])+|[\s\S]/gy,
};
const DEEPEST = 100;

export function looksLikePowerShell(text: string): boolean {
  return /(?:^|[;|({=] ?)(?:(?:Remove|Get|Set|Add|Clear|Invoke|Format|Stop|Copy|Move|Out|New|Restart)-[A-Z]\w+|iex|iwr|irm|rd|del)(?:\s|\(|$)/im.test(
    text,
  );
}

export function readWindowsScript(source: string, language: Language, run: Invocation): Value {
  if (source.length > LONGEST_TEXT) throw new PastLimit('is too long');
  const tokens = (source.match(TOKENS[language]) ?? []).filter((token) => !/^(?:[ \t\r,]+$|`\r?\n|<?#)/.test(token));
  return new Reader(tokens, language, run).block(0);
}

class Reader {
  private at = 0;
  private cwd: string;
  private readonly variables = new Map<string, Value>();

  constructor(
    private readonly tokens: readonly string[],
    private readonly language: Language,
    private readonly run: Invocation,
  ) {
    const { home, temp } = run.inspection.places;
    const known = {
      home,
      userprofile: home,
      temp,
      tmp: temp,
      tmpdir: temp,
      appdata: `${home}/AppData/Roaming`,
      localappdata: `${home}/AppData/Local`,
      systemroot: 'C:/Windows',
      windir: 'C:/Windows',
      systemdrive: 'C:',
      programfiles: 'C:/Program Files',
      null: '/dev/null',
      true: 'true',
      false: 'false',
    };
    for (const [name, text] of Object.entries(known)) this.variables.set(name, { text });
    this.cwd = run.cwd;
  }

  /** Reads up to the bracket that closes it, and gives what it prints. */
  block(depth: number): Value {
    const outputs: Value[] = [];
    let piped: Value | undefined;
    while (this.at < this.tokens.length) {
      this.run.inspection.secondsLeft();
      const output = this.command(piped, depth);
      const end = this.tokens[this.at++];
      piped = end === '|' ? output : undefined;
      if (!piped) outputs.push(output);
      if (depth > 0 && (end === ')' || end === '}')) break;
    }
    return concatenated(outputs);
  }

  private command(input: Value | undefined, depth: number): Value {
    if (depth > DEEPEST) throw new PastLimit('is nested too deeply');
    if (input) this.variables.set('_', input);
    const [first = '', second] = this.tokens.slice(this.at, this.at + 2);
    const assigned = /^\$([\w:]+)(=.*)?$/s.exec(first);
    if (assigned && (assigned[2] || second === '=')) {
      this.at += assigned[2] ? 1 : 2;
      return this.assign(
        assigned[1] ?? '',
        assigned[2] && assigned[2] !== '=' ? this.word(assigned[2].slice(1)) : this.command(undefined, depth + 1),
      );
    }
    return this.invoke(first, input, depth);
  }

  private invoke(first: string, input: Value | undefined, depth: number): Value {
    const isCall = first === '&' && this.language === 'powershell';
    if (isCall) this.at++;
    const { words, redirects } = this.words(depth);
    const isExpression = !isCall && this.language === 'powershell' && /^["'$@(]/.test(first);
    const output = isExpression ? concatenated(words.filter(({ text }) => text !== '+')) : this.start(words, input);
    for (const [operator, file] of redirects)
      write(/^nul$/i.test(file) ? '/dev/null' : file, output, operator.endsWith('>>') ? 'append' : 'write', {
        ...this.run,
        cwd: this.cwd,
      });
    return redirects.length > 0 ? NOTHING : output;
  }

  private words(depth: number): { words: Value[]; redirects: [string, string][] } {
    const words: Value[] = [];
    const redirects: [string, string][] = [];
    for (
      let token = this.tokens[this.at];
      token !== undefined && !/^(?:\n|[)};]|&&?|\|\|?)$/.test(token);
      token = this.tokens[this.at]
    ) {
      this.at++;
      // After a group, such a member stands for the group's own value.
      if (this.tokens[this.at - 2] === ')' && /^\.(?:Content|FullName|Path)$/i.test(token)) continue;
      if (/^[$@]?[({]$/.test(token)) words.push(this.block(depth + 1));
      else if (/^[\d*]?>>?$/.test(token)) redirects.push([token, this.word(this.tokens[this.at++] ?? '').text]);
      else if (!/^[\d*]?>&/.test(token)) words.push(this.word(token));
    }
    // `(…).DownloadString(url)` is three words, of which the last stands for the result.
    if (/^\.Download(?:String|Data)$/i.test(words.at(-2)?.text ?? ''))
      words.push({ text: UNKNOWN, marks: { download: words.pop()?.text } });
    return { words, redirects };
  }

  private start(words: readonly Value[], input: Value | undefined): Value {
    const [name, ...args] = words;
    if (!name) return NOTHING;
    if (/^(?:cd|chdir|sl|pushd|set-location|push-location)$/i.test(name.text)) {
      this.cwd = this.run.inspection.places.locate(
        args.find(({ text }) => !/^(?:-|\/d$)/i.test(text))?.text ?? '.',
        this.cwd,
      );
      return NOTHING;
    }
    const start: Invocation['start'] = (inner) => this.run.start(inner, { cwd: this.cwd, input });
    return (
      runCmdlet({ ...this.run, program: name.text.toLowerCase(), args, input, cwd: this.cwd, start }) ?? start(words)
    );
  }

  private assign(name: string, value: Value): Value {
    const bare = name.replace(/^env:/i, '');
    this.variables.set(bare.toLowerCase(), value);
    return bare === name ? NOTHING : this.run.start([], { variables: [[bare.toUpperCase(), value]] });
  }

  private word(token: string): Value {
    if (/^@['"]/.test(token)) return { text: token.slice(2, -2).trim() };
    const pieces = this.language === 'cmd' ? /%\w+%|[^%"]+|%/g : /'[^']*'|"(?:[^"`]|`.)*"|[^'"]+/gs;
    const value = concatenated((token.match(pieces) ?? []).map((piece) => this.piece(piece)));
    const text = value.text.replace(/^~(?=[\\/]|$)/, () => this.run.inspection.places.home);
    // Both slashes part a path here, but a backslash in JSON or code must stay.
    return { ...value, text: /[{"]/.test(text) ? text : text.replaceAll('\\', '/') };
  }

  private piece(piece: string): Value {
    if (this.language === 'cmd') return /^%\w+%$/.test(piece) ? this.variable(piece.slice(1, -1)) : { text: piece };
    if (piece.startsWith("'")) return { text: piece.slice(1, -1) };
    const parts = piece.replace(/^"|"$/g, '').split(/(`.|\$\{[\w:]+\}|\$\(\$[\w:]+\)|\$_\.FullName|\$(?:env:)?\w+)/i);
    return concatenated(
      parts.map((part, at) =>
        at % 2 === 0
          ? { text: part }
          : part.startsWith('`')
            ? { text: part.slice(1) }
            : this.variable(part.replace(/[${}()]|env:|\.FullName/gi, '')),
      ),
    );
  }

  private variable(name: string): Value {
    if (/^(?:pwd|cd)$/i.test(name)) return { text: this.cwd };
    if (/^psscriptroot$/i.test(name)) return SOMETHING;
    return (
      this.variables.get(name.toLowerCase()) ?? {
        text: UNSET,
        marks: isSecretVariable(name) ? { token: `$${name}` } : undefined,
      }
    );
  }
}
