import { Worker } from 'node:worker_threads';
import type { Operations, Reply, Request } from './wiringThread';

/**
 * Runs the connectors in a thread, one call after another. They are synchronous and parse files that can run to
 * megabytes, which would freeze every other extension in the window.
 */
export class Wiring {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private calls = 0;

  constructor(
    private readonly threadFile: string,
    private readonly runtimeFolder: string,
  ) {}

  /** Rejects with an error that has the `file` and `line` of its cause, where a config is the cause. */
  async call<Name extends keyof Operations>(
    name: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<Awaited<ReturnType<Operations[Name]>>> {
    const reply = await this.send({ id: this.calls++, name, args });
    if ('failure' in reply) throw Object.assign(new Error(), reply.failure);
    return reply.result as Awaited<ReturnType<Operations[Name]>>;
  }

  /** Lets the thread finish what it was asked: ending it could leave a harness with half of its files changed. */
  dispose(): void {
    this.worker?.unref();
  }

  private send(request: Request): Promise<Reply> {
    this.worker ??= this.start();
    this.worker.postMessage(request);
    return new Promise((answer) => this.waiting.set(request.id, answer));
  }

  /** A thread that crashes fails the calls that it had, and the next call starts another. */
  private start(): Worker {
    const worker = new Worker(this.threadFile, { workerData: this.runtimeFolder, execArgv: [] });
    worker.on('message', ([id, reply]: [number, Reply]) => {
      this.waiting.get(id)?.(reply);
      this.waiting.delete(id);
    });
    worker.on('error', ({ message }) => {
      this.worker = undefined;
      for (const answer of this.waiting.values()) answer({ failure: { message } });
      this.waiting.clear();
    });
    return worker;
  }
}
