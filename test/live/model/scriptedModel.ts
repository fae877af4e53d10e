import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { anthropicMessages } from './anthropicMessages';
import { chatCompletions } from './chatCompletions';
import { geminiContent } from './geminiContent';
import { openaiResponses } from './openaiResponses';
import { type Step, textIn } from './wire';

const WIRES = [anthropicMessages, chatCompletions, geminiContent, openaiResponses];

interface ModelRequest {
  readonly text: string;
  readonly toolResults: string[];
}

/**
 * A stand-in for a model's API, on loopback. Harnesses retry and make side requests, so it finds its place in a
 * script from the conversation that it is sent: the prompt picks the script, and the tool results count the steps.
 */
export async function startScriptedModel() {
  const scripts: { prompt: string; steps: Step[]; requests: ModelRequest[] }[] = [];
  const heard: string[] = [];

  const server = createServer(async (request, response) => {
    const wire = WIRES.find(({ path }) => path.test(request.url.replace(/\?.*/, '')));
    if (!wire || request.method !== 'POST') return response.writeHead(404).end();

    const body = await json(request);
    const seen = { text: textIn(body), toolResults: wire.toolResults(body) };
    heard.push(seen.text);
    // Recalled text can quote an earlier prompt, so the latest script wins. A request with no tools is a side request.
    const script = body.tools?.length ? scripts.findLast(({ prompt }) => seen.text.includes(prompt)) : undefined;
    script?.requests.push(seen);
    const step = script?.steps[seen.toolResults.length] ?? 'Nothing is scripted for this request.';
    const events = wire.events(
      typeof step === 'function' ? await step(seen.toolResults) : step,
      randomBytes(8).toString('hex'),
    );
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`${events.join('\n\n')}\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The text of every request, scripted or not. */
    heard,
    /** Answers `prompt` with these steps. The returned list fills with the requests of that conversation. */
    script(prompt: string, steps: Step[]) {
      const requests: ModelRequest[] = [];
      scripts.push({ prompt, steps, requests });
      return requests;
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}
