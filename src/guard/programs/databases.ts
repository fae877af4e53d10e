import { read } from '../files/access';
import { whereIs } from '../files/site';
import { checkQuery } from '../languages/queries';
import { flagCommand, type Invocation, named, Options, type Program, type Programs } from './invocation';

const QUERY = '-c -e -q -Q --command --execute --eval --query';

function checkAll(queries: readonly string[], { input, inspection }: Invocation): void {
  for (const query of [...queries, input?.text ?? '']) checkQuery(query, inspection);
}

const client: Program = (run) => {
  // In `-pvalue`, MySQL's password must not be read as more options.
  const options = new Options(
    run.args.filter(({ text }) => !/^-[pu]./.test(text)),
    `${QUERY} -f`,
  );
  const files = options.values('-f').map(({ text }) => run.inspection.written.get(whereIs(text, run).path)?.text ?? '');
  checkAll([...options.values(QUERY).map(({ text }) => text), ...files], run);
};

export const DATABASES: Programs = {
  ...named(
    `psql pgcli mysql mariadb mycli sqlcmd mongo mongosh clickhouse clickhouse-client cqlsh cockroach snowsql usql
    wrangler heroku prisma django-admin manage.py`,
    client,
  ),
  ...named('bq turso rails', (run) => checkAll(new Options(run.args).texts, run)),
  ...named('sqlite duckdb', (run) => {
    const [file = ':memory:', ...queries] = new Options(run.args.filter(({ text }) => !/^-\w/.test(text))).texts;
    read({ text: file }, run);
    if (file !== ':memory:' && !run.inspection.places.isTemporary(whereIs(file, run).path)) checkAll(queries, run);
  }),
  ...named('redis-cli valkey-cli keydb-cli', (run) => {
    const options = new Options(run.args, '-h -p -a -n -u -s --user --pass --pattern');
    const [command = '', first] = options.texts;
    checkAll([command], run);
    if (/^(?:del|unlink)$/i.test(command) && first === '*') flagCommand('destroy-database', run);
    // The pattern stands for the keys that it lists.
    if (options.has('--scan')) return options.value('--pattern') ?? { text: '*' };
    return /^keys$/i.test(command) ? options.operands[1] : undefined;
  }),
};
