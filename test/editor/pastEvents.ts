/** Three days of twelve sessions in a project, as the hub keeps them. */
export function pastEvents(count, project) {
  return Array.from({ length: count }, (_, at) => {
    const day = Math.floor((3 * at) / count);
    const session = (n) => ({ harness: 'codex', session: `old-${n % 12}`, name: `codex-old${n % 12}` });
    const time = new Date(Date.now() - (4 - day) * 86_400_000 + at * 2000).toISOString();
    const own = Math.floor(at / 7);
    const kinds = [
      [97, { kind: 'message', message: `m${at}`, from: session(own), to: session(own + 1), state: 'delivered' }],
      [89, { kind: 'decision', verdict: 'deny', by: 'rule', rules: ['no-flag'] }],
      [23, { kind: 'prompt' }],
      [1, { kind: 'after-tool', tool: { name: 'Bash', action: 'shell' } }],
    ];
    const [, kind] = kinds.find(([every]) => at % every === 0);
    return `${JSON.stringify({ id: `h${at}`, time, ...session(own), cwd: project, project, ...kind })}\n`;
  }).join('');
}
