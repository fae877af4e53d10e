/** The commands of VS Code and its forks, in the order in which they are looked for. */
export const EDITORS = ['code', 'code-insiders', 'cursor', 'windsurf', 'codium', 'code-server'];
