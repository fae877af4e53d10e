import { posix } from 'node:path';
import { NOTHING, UNKNOWN, type Value } from '../../core/shell/value';
import { read, readWhole, send, write } from '../files/access';
import { marksOf } from '../files/site';
import { flagCommand, type Invocation, lineOf, madeFrom, named, Options, type Programs } from './invocation';

const BODY =
  '-d -F --data --data-binary --data-raw --data-urlencode --data-ascii --json --form --post-data --body-data';
const UPLOAD = '-T --upload-file --post-file --body-file';
const OTHER = '-H -X -u -A -m -w -x -b --header --request --user --cert --key --cacert --max-time --retry --proto';
const ISSUER = /^\$(AWS|GITHUB|GITLAB|NPM|OPENAI|ANTHROPIC|STRIPE|SLACK)_/;

function fetcher(run: Invocation): Value {
  const isWget = run.program === 'wget';
  const saving = isWget ? '-O --output-document' : '-o --output';
  const options = new Options(run.args, `${BODY} ${UPLOAD} ${OTHER} ${saving} -P`);
  const url = options.texts.find((text) => text.includes('://')) ?? options.texts[0] ?? '';
  const address = url.split('?')[0] ?? '';
  const contentOf = (text: string): Value | undefined => (text === '-' ? run.input : read({ text }, run));
  const bodies = [...options.values(BODY), ...options.operands];
  const attached = bodies.flatMap(({ text }) => /^(?:[\w[\]-]*=?@|\w+=<)([^;]+)/.exec(text)?.[1] ?? []);
  const uploads = [...attached, ...options.values(UPLOAD).map(({ text }) => text)].map(contentOf);
  send(madeFrom(...uploads, ...bodies, /^(?:https?|xh)$/.test(run.program) ? run.input : undefined), address, run);
  const { token = '' } = marksOf(madeFrom(...uploads, ...bodies));
  const issuer = ISSUER.exec(token)?.[1]?.toLowerCase();
  if (issuer && !address.includes(issuer)) run.inspection.flag('send-secret', `${token} to ${address}`);
  if (url.startsWith('file://')) return read({ text: url.slice('file://'.length) }, run);

  const body = { text: UNKNOWN, marks: { download: address } };
  const ownName = `${options.value('-P')?.text ?? '.'}/${posix.basename(address)}`;
  const file = options.value(saving)?.text ?? (isWget || options.has('-O --remote-name') ? ownName : '-');
  if (file === '-') return body;
  write(file, body, 'write', run);
  return NOTHING;
}

function socket(run: Invocation): Value {
  const line = lineOf(run);
  if (/ (?:-\w{0,4}[ec]|--(?:sh-)?exec) \S*sh\b| (?:exec|system):\S*sh\b/i.test(line)) flagCommand('grant-access', run);
  send(run.input, line, run);
  return { text: UNKNOWN, marks: { download: line } };
}

/** Programs that send a file away under some subcommand. */
function uploader(run: Invocation): void {
  const { operands, texts } = new Options(run.args);
  const at = texts.findIndex((text) => /^(?:cp|sync|copy|upload|create)$/.test(text));
  if (at < 0 || (run.program === 'gh' && !/^(?:gist|release)$/.test(texts[0] ?? ''))) return;
  if (run.program !== 'gh' && !texts.at(-1)?.includes(':')) return;
  const files = operands.slice(at + 1).filter(({ text }) => !text.includes(':'));
  send(madeFrom(run.input, ...files.map((file) => readWhole(file, run))), `${run.program} ${texts[0]}`, run);
}

export const NETWORK: Programs = {
  ...named('curl wget http https xh fetch', fetcher),
  ...named('nc ncat netcat socat telnet', socket),
  ...named('aws gsutil gcloud rclone gh', uploader),
  ...named('mail mailx sendmail mutt', (run) => send(run.input, lineOf(run), run)),
};
