import * as vscode from 'vscode';
import { plural } from '../../core/text/text';
import { copyTooltip } from '../servers/serverRows';
import { Row, sentenceRow } from '../ui/rows';
import { facts } from '../ui/words';
import type { Survey, SurveyedHarness } from '../wiring/survey';

/** One row with the harness's version, which opens to what it can and cannot do. */
export function aboutRow(harness: SurveyedHarness, version: string | undefined): Row {
  const { proof, can, cannot } = harness.profile;
  const rows = (labels: readonly string[], icon: string): Row[] =>
    labels.map((label) => sentenceRow(label, new vscode.ThemeIcon(icon)));
  return new Row({
    id: `${harness.id}:about`,
    label: 'What it can do',
    description: facts(version && `version ${version}`, cannot.length > 0 && plural(cannot.length, 'limit')),
    icon: new vscode.ThemeIcon('checklist'),
    children: [...rows([proof], 'beaker'), ...rows(can, 'check'), ...rows(cannot, 'circle-slash')],
  });
}

/** The hooks and servers beside ours, to look at only. */
export function foreignRows({ id }: SurveyedHarness, { foreignHooks, inventory }: Survey): Row[] {
  const hooks = (foreignHooks[id] ?? []).map(
    (hook) =>
      new Row({
        label: hook.event,
        description: hook.runs,
        tooltip: [hook.runs, `${hook.file}:${hook.line}`],
        icon: new vscode.ThemeIcon('symbol-event'),
        opens: hook,
      }),
  );
  const servers = inventory.servers.flatMap(({ name, copies }) =>
    copies
      .filter(({ harness }) => harness === id)
      .map(
        (copy) =>
          new Row({
            label: name,
            description: copy.runs,
            tooltip: copyTooltip(copy),
            icon: new vscode.ThemeIcon('server'),
            opens: copy,
          }),
      ),
  );
  const counts = Object.entries({ hook: hooks, server: servers }).filter(([, rows]) => rows.length > 0);
  if (counts.length === 0) return [];
  return [
    new Row({
      id: `${id}:foreign`,
      label: 'Other entries',
      description: counts.map(([noun, rows]) => plural(rows.length, noun)).join(', '),
      icon: new vscode.ThemeIcon('eye'),
      children: [...hooks, ...servers],
    }),
  ];
}
