import type { Machine } from '../core/machine';
import { parseShell } from '../core/shell/script';
import type { Judge } from '../guard/judge';
import { fitsWildcard } from '../guard/wildcard';

export function createJudge(machine: Machine): Judge {
  return {
    async findingsOn({ tool, cwd }, { custom, rules, allow }) {
      const script = parseShell(tool.kind === 'shell' ? tool.command : '', { cwd, variables: { HOME: machine.home } });
      const commands = script.pipelines.flatMap((each) => each.commands).map((c) => [c.program, ...c.args].join(' '));
      const tools = tool.kind === 'mcp' ? [`${tool.server}/${tool.tool}`] : [];
      const fitting = (patterns: string | string[] = [], texts: string[]): string[] =>
        texts.filter((text) => [patterns].flat().some((pattern) => fitsWildcard(pattern, text)));
      return custom.flatMap(({ id, command, mcp, reason = '', saferWay = '', ...rule }) => {
        const verdict = rules[id] ?? rule.verdict ?? 'ask';
        return [...fitting(command, commands), ...fitting(mcp, tools)]
          .filter((subject) => !allow.some((each) => each.rule === id && each.subject === subject))
          .flatMap((subject) => (verdict === 'off' ? [] : { rule: id, verdict, reason, saferWay, subject }));
      });
    },
    ruleIds: (_project, { custom }) => custom.map(({ id }) => id),
  };
}
