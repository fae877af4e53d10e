import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { repository } from '../support/sandbox';

/** One editor window, driven as a person would. All knowledge of the workbench's markup is here. */
export class Workbench {
  constructor(readonly page) {
    page.setDefaultTimeout(40_000);
  }

  /** Waits for the extension, and leaves only the Harnesses view open, so that `rows` reads one tree. */
  async showHarnessesOnly() {
    await this.statusItem.waitFor({ timeout: 120_000 });
    // A tooltip that opens under the pointer would take the next click, for as long as the pointer stays.
    const tooltip = '.context-view:has(.monaco-hover)';
    await this.page.addStyleTag({ content: `${tooltip}, ${tooltip} * { pointer-events: none !important }` });
    await this.statusItem.click();
    const header = (name) => this.page.locator('.sidebar').getByRole('button', { name: `${name} Section` });
    await header('Harnesses').waitFor();
    for (const name of ['Agents', 'Memory'])
      if ((await header(name).getAttribute('aria-expanded')) === 'true') await this.toggleView(name);
    return this;
  }

  get statusItem() {
    return this.page.locator('[id="harness-hub.harness-hub.status"]');
  }

  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  get welcome() {
    return this.page.locator('.sidebar .welcome-view-content').first();
  }

  get picks() {
    return this.page.locator('.quick-input-list .monaco-list-row');
  }

  toasts(text) {
    return this.page.locator('.notification-toast').filter({ hasText: text });
  }

  row(text) {
    return this.page.locator('.sidebar').getByRole('treeitem').filter({ hasText: text }).first();
  }

  /** The text of every row of the tree, as "label description". */
  async rows() {
    const texts = await this.page
      .locator('.sidebar [role=treeitem] .monaco-icon-label-container')
      .evaluateAll((rows) => rows.map((row) => [...row.children].map((part) => part.textContent).join(' ')));
    return texts.map((text) => text.trim());
  }

  expectRow(text) {
    return expect.poll(() => this.rows()).toContainEqual(expect.stringContaining(text));
  }

  /** Only the rows in sight exist in the page. */
  async scrollTo(rowText) {
    const attempt = async () => {
      await this.page.locator('.sidebar .monaco-list:visible').hover();
      for (let notch = 0; notch < 10; notch++) await this.page.mouse.wheel(0, 500);
      await this.row(rowText).waitFor({ timeout: 200 });
    };
    await vi.waitFor(attempt, { timeout: 40_000 });
  }

  /** Opens a view of the side bar, or closes it. */
  async toggleView(name) {
    await this.page.locator('.sidebar .pane-header').getByText(name, { exact: true }).click();
  }

  /** A row's buttons show only under the pointer, and a redraw can move the row away. */
  async clickInline(rowText, action) {
    const attempt = async () => {
      await this.row(rowText).hover();
      await this.row(rowText).getByRole('button', { name: action }).click({ timeout: 3000 });
    };
    await vi.waitFor(attempt, { timeout: 40_000 });
  }

  /** Chooses from the context menu of something. A menu ignores clicks just after it opens, so this uses the keyboard. */
  async chooseFromMenu(target, label, position?) {
    await target.click({ button: 'right', position });
    await this.page.getByRole('menuitem', { name: label }).hover();
    await this.page.keyboard.press('Enter');
  }

  /** A button in the title of the open quick pick, or of the active editor. */
  async pressTitleButton(name) {
    const titles = this.page.locator('.quick-input-titlebar, .editor-actions');
    await titles.getByRole('button', { name }).last().click();
  }

  async press(container, button) {
    await container.getByRole('button', { name: button, exact: true }).click();
  }

  async type(text, options?) {
    await this.page.locator('.quick-input-box input').fill(text, options);
  }

  /** Answers the input box whose title or prompt has these words. */
  async answer(question, text) {
    await this.page.locator('.quick-input-title, .quick-input-message').filter({ hasText: question }).first().waitFor();
    await this.type(text);
    await this.page.keyboard.press('Enter');
  }

  async pick(label, options?) {
    const has = this.page.getByText(label, { exact: true });
    await this.picks.filter({ has }).first().click(options);
  }

  /** The palette closes when something that is still opening takes the focus, and is then opened again. */
  async choose(input, label) {
    const attempt = async () => {
      await this.page.keyboard.press('F1');
      await this.type(input, { timeout: 3000 });
      await this.pick(label, { timeout: 10_000 });
    };
    await vi.waitFor(attempt, { timeout: 60_000 });
  }

  async run(command) {
    await this.choose(`>${command}`, command);
  }

  async openFile(name) {
    await this.choose(name, name);
    const group = this.page.locator('.editor-group-container.active');
    await group.locator('.tab.active').filter({ hasText: name }).waitFor();
    await group.locator('.editor-instance .view-lines').click();
  }

  async useTheme(name) {
    await this.run('Preferences: Color Theme');
    await this.page.getByPlaceholder('Select Color Theme').fill(name);
    await this.pick(name);
  }

  async trustFolder() {
    await this.run('Workspaces: Manage Workspace Trust');
    await this.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust(,|$)/ })
      .click();
    await this.page.locator('[id="status.workspaceTrust"]').waitFor({ state: 'hidden' });
    await this.tidy();
  }

  /** The visible text of the open editors. */
  async editorText() {
    const lines = await this.page.locator('.editor-instance .view-line').allTextContents();
    return lines.join('\n').replaceAll('\u00a0', ' ');
  }

  /** However the lines are wrapped. */
  expectText(text) {
    return expect.poll(async () => (await this.editorText()).replace(/\s+/g, ' ')).toContain(text);
  }

  async cursor() {
    const tab = await this.page.locator('.tab.active .label-name').textContent();
    const position = await this.page.locator('[id="status.editor.selection"]').textContent();
    return { tab, line: Number(/Ln (\d+)/.exec(position)[1]) };
  }

  async widenSideBar(width) {
    const { x, y, width: now, height } = await this.page.locator('.part.sidebar').boundingBox();
    await this.page.mouse.move(x + now, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width, y + height / 2);
    await this.page.mouse.up();
  }

  /** The addresses that the editor hands to other programs from now on. Only a browser's editor tells them. */
  async recordLinks() {
    const links = [];
    const browser = await this.page.context().newCDPSession(this.page);
    browser.on('Page.frameRequestedNavigation', ({ url }) => links.push(url));
    await browser.send('Page.enable');
    return links;
  }

  async tidy() {
    await this.run('View: Close All Editors');
    await this.run('Notifications: Clear All Notifications');
  }

  async screenshot(name) {
    await this.page.screenshot({
      path: join(repository, 'test-results/editor', `${name}.png`),
      animations: 'disabled',
    });
  }
}
