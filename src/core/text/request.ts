/** Ends the open tabs, the selection and the attachments that an editor or app has put before the user's words. */
const REQUEST_HEADING = /^## My request(?: for \w+)?:\s+(?=\S)/m;

/** What a prompt asks for. The record keeps all of it, since a later import knows a prompt by its whole text. */
export function requestIn(prompt: string): string {
  const heading = REQUEST_HEADING.exec(prompt);
  return heading ? prompt.slice(heading.index + heading[0].length) : prompt;
}
