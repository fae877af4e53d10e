/** The timeline's webview, driven as a person would. */
export class TimelinePage {
  constructor(private readonly page) {}

  part(selector) {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame').locator(selector);
  }

  lanes() {
    return this.part('#lanes strong').allTextContents();
  }

  /** What a screen reader is told of the selected event. */
  async details() {
    return (await this.part('#details').innerText()).replace(/\s+/g, ' ');
  }

  async press(...keys) {
    for (const key of keys) await this.part('#plot').press(key);
  }

  /** Selects by keyboard the first event of a lane whose details hold the text. */
  async reach(lane, text) {
    const lanes = await this.lanes();
    await this.press(
      ...lanes.map(() => 'ArrowUp'),
      ...lanes.slice(0, lanes.indexOf(lane)).map(() => 'ArrowDown'),
      'Home',
    );
    for (let step = 0; step < 30; step++) {
      if ((await this.details()).includes(text)) return;
      await this.press('ArrowRight');
    }
    throw new Error(`No event of ${lane} says "${text}".`);
  }

  /** Moves the pointer along the middle of a lane until the tooltip holds the text, and clicks there. */
  async clickMark(lane, text) {
    const canvas = await this.part('#canvas').boundingBox();
    const { y, height } = await this.part('#lanes li').nth(lane).boundingBox();
    for (let x = canvas.x; x < canvas.x + canvas.width; x += 8) {
      await this.page.mouse.move(x, y + height / 2);
      if ((await this.part('#tip').textContent()).includes(text)) return this.page.mouse.click(x, y + height / 2);
    }
    throw new Error(`No tooltip says "${text}".`);
  }
}
