import { createHash } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { deferImports } from './scripts/deferImports.mjs';
import { licencesOf } from './scripts/licences.mjs';

const runtime = 'dist/runtime';
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: true,
  metafile: true,
  // Some libraries' CommonJS builds load their parts in ways that a bundler cannot follow.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
};

// Otherwise each file that imports the editor's API makes its own copy of it, while the extension host waits.
const vscodeOnce = {
  name: 'vscode-once',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'once' ? { path, external: true } : { path, namespace: 'once' },
    );
    onLoad({ filter: /^vscode$/, namespace: 'once' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

// Most processes never use these, and each takes milliseconds to load. By the name of its own file in the runtime.
const libraries = {
  yaml: 'yaml',
  toml: 'toml-eslint-parser',
  json5: '@humanwhocodes/momoa',
  dates: 'chrono-node/en',
  diff: 'diff',
  ajv: '@modelcontextprotocol/sdk/validation/ajv-provider.js',
  zod3: 'zod/v3',
  zod3json: 'zod-to-json-schema',
};
// Importing one of Node's own modules as ESM also loads all that it would have loaded lazily.
const builtIns = ['child_process', 'crypto', 'fs', 'fs/promises', 'net', 'os', 'readline', 'tty', 'url', 'util', 'vm'];
const deferred = Object.fromEntries([
  ...Object.entries(libraries).map(([file, name]) => [name, `./${file}.cjs`]),
  // As the MCP SDK names it within itself.
  ['../validation/ajv-provider.js', './ajv.cjs'],
  ...builtIns.map((name) => [`node:${name}`, `node:${name}`]),
]);

const modules = {
  ...common,
  // Importing it reads each of its properties, and some of them load modules.
  alias: { 'node:process': './scripts/globalProcess.cjs' },
  outdir: runtime,
  outExtension: { '.js': '.mjs' },
  format: 'esm',
  // What bundled CommonJS libraries expect to find.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url),__dirname='',__filename='';",
  },
};

const mcpEntry = 'src/cli/commands/mcp.ts';
// The MCP server would need some forty chunks, and loads much faster as one file.
const mcpApart = {
  name: 'mcp-apart',
  setup({ onResolve, onEnd }) {
    onResolve({ filter: /\/commands\/mcp$/ }, () => ({ path: './mcp.mjs', external: true }));
    onEnd(({ metafile }) => {
      if (metafile?.inputs[mcpEntry]) throw new Error(`${mcpEntry} has been bundled with the command line.`);
    });
  },
};

rmSync('dist', { recursive: true, force: true });

const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: {
      extension: 'src/extension.ts',
      wiringThread: 'src/views/wiring/wiringThread.ts',
      importThread: 'src/views/memory/importThread.ts',
    },
    outdir: 'dist',
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    plugins: [
      vscodeOnce,
      deferImports({ 'node:readline': 'node:readline', 'node:child_process': 'node:child_process' }),
    ],
    // For F5: breakpoints in the source, and variables under their own names.
    ...(process.argv.includes('--debug') && { sourcemap: true, minify: false }),
  }),
  build({
    ...common,
    entryPoints: ['src/views/timeline/page/main.ts'],
    outfile: 'dist/webview/timeline.js',
    platform: 'browser',
    target: 'es2023',
  }),
  build({ ...common, entryPoints: ['media/timeline.css'], outfile: 'dist/webview/timeline.css', target: 'es2023' }),
  build({ ...common, entryPoints: ['src/shims/plugins/main.ts'], outfile: `${runtime}/plugins.cjs`, format: 'cjs' }),
  build({ ...common, entryPoints: libraries, outdir: runtime, format: 'cjs', outExtension: { '.js': '.cjs' } }),
  // Split into chunks, so that each command loads only the code that it runs.
  build({
    ...modules,
    entryPoints: {
      cli: 'src/cli/main.ts',
      uninstall: 'src/cli/extensionUninstall.ts',
      hook: 'src/shims/nodeHook.ts',
      hub: 'src/hookServer/main.ts',
      supervisor: 'src/cli/supervisor/main.ts',
      archivist: 'src/memory/store/archivistThread.ts',
    },
    splitting: true,
    plugins: [deferImports(deferred), mcpApart],
  }),
  build({ ...modules, entryPoints: { mcp: mcpEntry }, plugins: [deferImports(deferred)] }),
]);

copyFileSync('node_modules/sql.js/dist/sql-wasm.wasm', `${runtime}/sql-wasm.wasm`);
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licencesOf(bundles));
copyFileSync('src/views/api/declarations.ts', 'dist/api.d.ts');

const schema = await build({
  ...common,
  stdin: {
    contents: `import { toJSONSchema } from 'zod/mini'; import { projectPolicySchema, settingsSchema } from './src/core/settings/settings';
      const json = (schema) => ({ ...toJSONSchema(schema, { target: 'draft-7' }), allowTrailingCommas: true });
      export default { settings: json(settingsSchema), policy: json(projectPolicySchema) };`,
    resolveDir: '.',
  },
  format: 'esm',
  write: false,
});
const generated = await import(`data:text/javascript,${encodeURIComponent(schema.outputFiles[0].text)}`);
for (const [name, json] of Object.entries(generated.default))
  writeFileSync(`dist/${name}.schema.json`, JSON.stringify(json, null, 2));

// Tells two builds of one version apart when the runtime is copied into the hub's folder.
const hash = createHash('sha256');
for (const name of readdirSync(runtime).sort()) hash.update(readFileSync(`${runtime}/${name}`));
writeFileSync(`${runtime}/build-id`, hash.digest('hex').slice(0, 10));
