// Writes docs/harnesses.md from the registry. With --check, fails if that page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { HARNESSES } from '../src/connectors/registry';
import { capabilitiesOf } from '../src/connectors/status/capabilities';

const PAGE = 'docs/harnesses.md';
const sorted = HARNESSES.toSorted((a, b) => b.proof.localeCompare(a.proof) || a.name.localeCompare(b.name, 'en'));
const row = (cells) => `| ${cells.join(' | ')} |`;
const mark = (has) => (has ? 'yes' : '–');

function agentsFile({ instructions }) {
  return (
    { 'no-project': '–', never: 'copied', 'as-fallback': 'native or copied' }[instructions?.readsAgentsFile] ?? 'native'
  );
}

const columns = [
  'Harness',
  'Id',
  'Tested',
  'Capture',
  'Inject',
  'Deny',
  'Ask',
  'Rewrite',
  'Hold',
  'Permit',
  'Run',
  'Wake',
  '`--project`',
  'AGENTS.md',
];
const rows = sorted.map((harness) =>
  row([
    harness.name,
    `\`${harness.id}\``,
    harness.proof,
    ...capabilitiesOf(harness).map(({ has }) => mark(has)),
    mark(harness.attach),
    harness.wake?.proof === 'documented' ? 'documented' : mark(harness.wake),
    mark(harness.wiring.projectParts),
    agentsFile(harness),
  ]),
);
const notes = sorted.flatMap(({ name, limits = [], userStep }) => {
  const sentences = [...limits, ...(userStep ? [`*Your step:* ${userStep}`] : [])];
  return sentences.length > 0 ? `- **${name}.** ${sentences.join(' ')}` : [];
});

const page = `<!-- Generated from the registry by \`npm run docs\`. -->

# Harnesses

**live** means that the [live suite](testing.md) runs the real program on Linux, and exercises each "yes" from Capture to
Wake. **documented** means that the connector was built from the vendor's documentation and other public reports, has
contract tests, and has not been run against the real program. Nothing has been run on macOS or Windows.

Every harness gets the memory tools. Where versions differ, or a reply could let a call through, we claim only what is safe.

| Column | What it means |
| --- | --- |
| Deny | A hook can stop a tool call. Without it, the guard sees none of the harness's own tools. |
| Ask | A hook can put a call to you in the harness's own dialog. Without it, the question goes to the editor. |
| Rewrite | A hook can change a call's input. |
| Hold | A hook can keep the agent going at a stop. |
| Permit | You can answer the harness's own permission requests in the editor. |
| Run | [\`harness-hub run\`](connecting.md#one-run) can attach the hub with no connection. |
| Wake | A message can [start a turn](waking.md) in a session that is idle. |

${[row(columns), row(columns.map(() => '---')), ...rows].join('\n')}

## Limits

${notes.join('\n')}
`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page) throw new Error(`${PAGE} is out of date. Run \`npm run docs\`.`);
