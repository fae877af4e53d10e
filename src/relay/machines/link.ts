import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { MachineSettings } from '../../core/settings/settings';
import { Broker } from './broker';
import { causeOf, connectionOptions } from './connection';
import { Identity } from './identity';
import { Intake } from './intake';
import { KnownMachines } from './knownMachines';
import type { LocalRelay } from './machines';
import { Outbox } from './outbox';
import { type Presence, unseal } from './packets';
import { HEARTBEAT_MS, Peers } from './peers';

const ROUND_MS = 500;
const RETRY_MS = { first: 250, longest: 5000 };

/** Connects to the server again and again until it is closed, and moves presence and mail while it is connected. */
export class Link {
  readonly peers: Peers;
  private readonly identity: Identity;
  private readonly outbox: Outbox;
  private readonly intake: Intake;
  private readonly ending = new AbortController();
  /** Tells this hub from an exact copy of its machine. */
  private readonly run = randomUUID();
  private broker: Broker | undefined;
  private rest = new AbortController();
  private announced = { agents: '', at: -Infinity };
  private failures = 0;
  private cause: string | undefined;

  constructor(
    private readonly local: LocalRelay,
    private readonly settings: MachineSettings,
    private readonly report: (cause: string | undefined) => void,
  ) {
    const known = new KnownMachines(local.paths);
    this.identity = new Identity(local.paths, settings.name);
    this.peers = new Peers(local, known);
    this.outbox = new Outbox(local.mailboxes, known);
    this.intake = new Intake(local, known);
    void this.keepConnected();
  }

  nudge(): void {
    this.rest.abort();
  }

  /** Whether ending the hub would strand mail, or take its agents away from others who can see them. */
  isBusy(): boolean {
    return this.outbox.hasWork() || this.peers.haveCompany();
  }

  async close(): Promise<void> {
    this.ending.abort();
    this.nudge();
    await this.broker?.close();
  }

  private async keepConnected(): Promise<void> {
    const { signal } = this.ending;
    while (!signal.aborted) {
      await this.connect().catch((error) => this.note(error));
      const wait = Math.min(RETRY_MS.first * 2 ** this.failures++, RETRY_MS.longest);
      await delay(wait, undefined, { signal }).catch(() => {});
    }
  }

  private async connect(): Promise<void> {
    const broker = await Broker.connect(connectionOptions(this.settings, this.local.paths.root), this.identity);
    this.broker = broker;
    try {
      this.ending.signal.throwIfAborted();
      const end = await broker.prepare();
      this.ending.signal.throwIfAborted();
      this.outbox.recover(end);
      await Promise.race([this.hear(broker), this.receive(broker), this.send(broker), broker.lost()]);
    } finally {
      await broker.close();
    }
  }

  private async hear(broker: Broker): Promise<void> {
    for await (const data of broker.presences()) {
      const { sender, packet } = unseal(data) ?? {};
      if (!sender || packet?.type !== 'presence' || this.ending.signal.aborted) continue;
      if (sender.id === this.identity.id) this.yieldToTwin(packet);
      else this.peers.hear(sender, packet.agents);
      if (packet.isNew && packet.run !== this.run) this.announced.at = -Infinity;
    }
  }

  private yieldToTwin({ run }: Presence): void {
    if (run >= this.run) return;
    this.identity.renew();
    throw new Error('a copy of this machine had the same identity, so this one takes a new one');
  }

  private async receive(broker: Broker): Promise<void> {
    for await (const item of broker.mail()) {
      // Once the hub has let go, another may be writing its files.
      this.ending.signal.throwIfAborted();
      const { sender, packet } = unseal(item.data) ?? {};
      if (sender && packet && packet.type !== 'presence' && packet.machine === this.identity.id) {
        const refusal = this.intake.take(sender, packet);
        if (refusal) await broker.post(refusal);
      }
      item.ack();
    }
  }

  private async send(broker: Broker): Promise<void> {
    this.announced = { agents: '', at: -Infinity };
    while (broker.isOpen && !this.ending.signal.aborted) {
      this.rest = new AbortController();
      this.announce(broker);
      const isFull = await this.outbox.flush(async (packet) => {
        const postmark = await broker.post(packet);
        this.ending.signal.throwIfAborted();
        // A long backlog must not make this machine look gone.
        if (this.isHeartbeatDue()) this.announce(broker);
        return postmark;
      });
      this.note(isFull ? 'the server has no room for more mail, which waits here' : undefined);
      await delay(ROUND_MS, undefined, { signal: this.rest.signal }).catch(() => {});
      if (broker.isOpen) this.failures = 0;
    }
    await broker.lost();
  }

  private announce(broker: Broker): void {
    const agents = this.peers.ours();
    const json = JSON.stringify(agents);
    if (json === this.announced.agents && !this.isHeartbeatDue()) return;
    broker.announce({ type: 'presence', run: this.run, isNew: this.announced.agents === '', agents });
    this.announced = { agents: json, at: performance.now() };
  }

  private isHeartbeatDue(): boolean {
    return performance.now() - this.announced.at >= HEARTBEAT_MS;
  }

  private note(failure: unknown): void {
    const cause = failure === undefined ? undefined : causeOf(failure, this.settings);
    if (cause === this.cause || this.ending.signal.aborted) return;
    this.report(cause);
    this.cause = cause;
  }
}
