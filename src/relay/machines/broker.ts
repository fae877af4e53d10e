import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamClient,
  type JsMsg,
  jetstream,
  RetentionPolicy,
  StorageType,
} from '@nats-io/jetstream';
import { type NatsConnection, type NodeConnectionOptions, nanos } from '@nats-io/transport-node';
import { type Postmark, QUEUED_FOR_MS } from '../mailboxes';
import { dial } from './dial';
import type { Identity } from './identity';
import { LARGEST_PACKET, type Posted, type Presence, seal } from './packets';

const PRESENCE = 'harness-hub.presence';
const MAIL = 'harness-hub.mail';
/** The server's code for a message that is past one of the stream's limits. */
const STORE_FAILED = 10077;

/** A packet stays until its machine has taken it. A full stream refuses, and drops nothing. It needs a 2.9 server. */
const STREAM = {
  name: 'HARNESS_HUB',
  subjects: [`${MAIL}.*`],
  storage: StorageType.File,
  retention: RetentionPolicy.Workqueue,
  discard: DiscardPolicy.New,
  discard_new_per_subject: true,
  max_age: nanos(QUEUED_FOR_MS),
  max_bytes: 256 * 2 ** 20,
  max_msgs_per_subject: 10_000,
  max_msg_size: LARGEST_PACKET,
};

/** One connection to the server. Presence is plain publishing, so that none is ever stale, and mail is a stream. */
export class Broker {
  private readonly streams: JetStreamClient;
  private stream = '';

  static async connect(options: NodeConnectionOptions, identity: Identity): Promise<Broker> {
    return new Broker(await dial(options), identity);
  }

  private constructor(
    private readonly connection: NatsConnection,
    private readonly identity: Identity,
  ) {
    this.streams = jetstream(connection);
  }

  get isOpen(): boolean {
    return !this.connection.isClosed();
  }

  /** Makes the stream unless it exists, and a consumer from the oldest packet not yet taken. Gives the stream's end. */
  async prepare(): Promise<Postmark> {
    const { streams, consumers } = await this.streams.jetstreamManager();
    const { id } = this.identity;
    const { created, state } = await streams
      .info(STREAM.name)
      .catch(on(JetStreamApiCodes.StreamNotFound, () => streams.add(STREAM)));
    this.stream = created;
    await consumers.delete(STREAM.name, id).catch(on(JetStreamApiCodes.ConsumerNotFound, () => false));
    await consumers.add(STREAM.name, {
      durable_name: id,
      filter_subject: `${MAIL}.${id}`,
      ack_policy: AckPolicy.Explicit,
      // One at a time, so that nothing overtakes a packet that has to be sent again.
      max_ack_pending: 1,
      ack_wait: nanos(5000),
      inactive_threshold: nanos(10 * 60_000),
    });
    return { stream: created, sequence: state.last_seq };
  }

  async *presences(): AsyncIterable<Uint8Array> {
    for await (const { data } of this.connection.subscribe(PRESENCE)) yield data;
    await this.lost();
  }

  async *mail(): AsyncIterable<JsMsg> {
    const consumer = await this.streams.consumers.get(STREAM.name, this.identity.id);
    const items = await consumer.consume({ abort_on_missing_resource: true });
    void this.connection.closed().then(() => items.stop());
    yield* items;
    if (!this.isOpen) await this.lost();
  }

  announce(presence: Presence): void {
    this.connection.publish(PRESENCE, seal(presence, this.identity));
  }

  /** Undefined when the server has no room for it. */
  post(packet: Posted): Promise<Postmark | undefined> {
    const stored = this.streams.publish(`${MAIL}.${packet.machine}`, seal(packet, this.identity));
    return stored.then(({ seq }) => ({ stream: this.stream, sequence: seq })).catch(on(STORE_FAILED, () => undefined));
  }

  /** Rejects with the cause once the connection has ended. */
  async lost(): Promise<never> {
    throw (await this.connection.closed()) ?? new Error('the connection to the server was lost');
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}

function on<T>(code: number, recover: () => T): (error: unknown) => T {
  return (error) => {
    if (error instanceof JetStreamApiError && error.code === code) return recover();
    throw error;
  };
}
