export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

export function importRecords(sandbox, records, cwd = sandbox.project) {
  return sandbox.json(['import', '-'], { cwd, input: records.map((record) => JSON.stringify(record)).join('\n') });
}
