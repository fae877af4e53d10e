/** Imports point down this list. The folders on one line never import each other. */
const layers = [
  ['extension\\.ts'],
  ['views/'],
  ['cli/'],
  ['mcp/'],
  ['shims/'],
  ['hookServer/'],
  ['connectors/', 'memory/', 'guard/', 'activity/', 'relay/', 'team/'],
  ['core/'],
];

const layerRules = layers.flatMap((layer, depth) =>
  layer.map((folder) => ({
    name: 'imports-point-down',
    severity: 'error',
    from: { path: `^src/${folder}` },
    to: {
      path: `^src/(${layers
        .slice(0, depth + 1)
        .flat()
        .join('|')})`,
      pathNot: `^src/${folder}`,
    },
  })),
);

module.exports = {
  forbidden: [
    ...layerRules,
    {
      name: 'only-the-editor-layer-imports-vscode',
      severity: 'error',
      from: { pathNot: '^src/(extension\\.ts|views/)' },
      to: { path: '(^|@types/)vscode(/|$)' },
    },
    {
      name: 'only-the-hub-touches-the-store',
      severity: 'error',
      from: { pathNot: '^src/(hookServer|memory)/' },
      to: { path: '^src/memory/store/', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
