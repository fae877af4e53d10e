export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

export function importRecords(sandbox, records, cwd = sandbox.project) {
  return sandbox.json(['import', '-'], { cwd, input: records.map((record) => JSON.stringify(record)).join('\n') });
}

/** A session's records. A deed is a command that passed, `{ fails, output }` or `{ edits }`. */
export function sessionRecords(session, goal, deeds) {
  const contentOf = (deed) => {
    if (deed.edits)
      return {
        text: `Edit ${deed.edits}`,
        tool: { name: 'Edit', action: 'write', outcome: 'ok', files: [deed.edits] },
      };
    const command = deed.fails ?? deed;
    const tool = { name: 'Bash', action: 'shell', outcome: deed.fails ? 'failed' : 'ok', command };
    return { text: `Bash ${command}\n${deed.output ?? ''}`.trim(), tool };
  };
  const contents = [{ kind: 'prompt', text: goal }, ...deeds.map((deed) => ({ kind: 'tool', ...contentOf(deed) }))];
  return contents.map((content, at) => ({
    id: `${session}-${at}`,
    session,
    harness: 'claude-code',
    time: daysAgo(1),
    ...content,
  }));
}

/** The commands of a release, with some looking around between them. */
export function releaseIn(version, root = '.') {
  return [
    'git status',
    `npm version ${version}`,
    'cat package.json',
    'npm run bundle',
    'ls dist',
    `${root}/scripts/deploy.sh ${version}`,
  ];
}
