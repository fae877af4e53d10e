import { LOOKS } from './looks';

/** Addresses within the extension's own folder, as the webview names them. */
interface Sources {
  readonly origin: string;
  readonly script: string;
  readonly style: string;
}

/** The page's fixed frame. No text of an agent's is ever part of it: the script adds that as text nodes. */
export function pageHtml({ origin, script, style }: Sources): string {
  const policy = `default-src 'none'; script-src ${origin}; style-src ${origin}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  const legend = Object.entries(LOOKS).map(
    ([kind, { name, path }]) =>
      `<li><svg viewBox="-8 -8 16 16" class="${kind}" aria-hidden="true"><path d="${path}"/></svg>${name}</li>`,
  );
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Agent Timeline</title>
<link rel="stylesheet" href="${style}">
</head>
<body>
<header>
  <button id="zoomOut" aria-label="Zoom out" title="Zoom out (-)">−</button>
  <button id="zoomIn" aria-label="Zoom in" title="Zoom in (+)">+</button>
  <button id="fit" title="Show everything (0)">Fit</button>
  <button id="latest" title="Go to the latest event and follow new ones (L)">Latest</button>
  <label><input id="allProjects" type="checkbox">All projects</label>
  <span id="count"></span>
  <ul id="legend" aria-label="Legend">${legend.join('')}</ul>
</header>
<p id="notice" role="status">Loading…</p>
<main id="stage" hidden>
  <div id="plot" tabindex="0" role="application" aria-roledescription="timeline" aria-label="Agent timeline" aria-describedby="help">
    <ul id="lanes" aria-label="Sessions"></ul>
  </div>
  <canvas id="canvas" aria-hidden="true"></canvas>
  <div id="tip" aria-hidden="true" hidden></div>
</main>
<footer id="footer" hidden>
  <div id="details" aria-live="polite" aria-atomic="true"><strong id="heading"></strong> <span id="text"></span></div>
  <button id="openRecord" hidden>Open Record</button>
  <button id="openFile" hidden>Open File</button>
  <p id="help">Arrow keys move between events. Enter opens the record, and F the file. J follows an arrow. Plus and minus zoom, and Shift with left or right pans.</p>
</footer>
<script src="${script}"></script>
</body>
</html>`;
}
