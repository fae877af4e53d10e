// All that travels between machines. Whatever is not named here is neither sent nor kept.
import { verify } from 'node:crypto';
import * as z from 'zod/mini';
import { shortHash } from '../../core/hash';
import { LONGEST_MESSAGE, type Party, USER_NAME } from '../../core/messages';
import { remoteAddressOf } from '../../core/remoteAddress';
import { machineName } from '../../core/settings/settings';
import type { Identity } from './identity';

/** In bytes. */
export const LARGEST_PACKET = 256 * 1024;
export const MOST_AGENTS = 200;
export const MOST_RECEIPTS = 500;
const FORMAT = 1;

const hash = z.string().check(z.regex(/^[a-z\d]{13}$/));
const harness = z.string().check(z.regex(/^[\w.-]{1,40}$/));
const address = { name: z.string().check(z.regex(/^[\w.-]{1,60}(?:\/\d{1,9})?$/)), mailbox: hash };
const speaker = z.object({ ...address, harness });

export const agentSchema = z.object({
  ...speaker.shape,
  project: hash,
  status: z.enum(['working', 'waiting', 'idle', 'done']),
  /** The harnesses that its project is limited to. */
  only: z.optional(z.array(harness).check(z.maxLength(30))),
});

const presence = z.object({
  type: z.literal('presence'),
  run: z.uuid(),
  /** It has just connected, and wants to hear from everyone. */
  isNew: z.boolean(),
  agents: z.array(agentSchema).check(z.maxLength(MOST_AGENTS)),
});

const letter = z.object({
  type: z.literal('letter'),
  machine: hash,
  /** Grows with each letter of its sender. */
  order: z.int(),
  id: hash,
  project: hash,
  from: speaker,
  to: z.object(address),
  isRequest: z.boolean(),
  replyTo: z.optional(hash),
  text: z.string().check(z.maxLength(LONGEST_MESSAGE)),
});

const receipt = z.object({
  type: z.literal('receipt'),
  machine: hash,
  ids: z.array(hash).check(z.maxLength(MOST_RECEIPTS)),
  /** Without this, they have been delivered. */
  refusal: z.optional(z.enum(['unknown', 'ended', 'closed', 'full', 'empty'])),
});

const sealed = z.object({
  format: z.literal(FORMAT),
  name: machineName,
  packet: z.discriminatedUnion('type', [presence, letter, receipt]),
});

export type Agent = z.infer<typeof agentSchema>;
export type Presence = z.infer<typeof presence>;
export type Letter = z.infer<typeof letter>;
export type Receipt = z.infer<typeof receipt>;
export type Refusal = NonNullable<Receipt['refusal']>;
/** For the one machine that it names. */
export type Posted = Letter | Receipt;

export interface Sender {
  readonly id: string;
  /** Its own choice of name, and the end of its id. */
  readonly label: string;
}

/** Three lines: the public key, the signature, and what is signed. */
export function seal(packet: Presence | Posted, identity: Identity): string {
  const body = JSON.stringify({ format: FORMAT, name: identity.name, packet });
  return [identity.publicKey, identity.sign(body), body].join('\n');
}

/** Undefined for anything that is too large, badly signed or malformed. */
export function unseal(data: Uint8Array): { sender: Sender; packet: Presence | Posted } | undefined {
  if (data.length > LARGEST_PACKET) return undefined;
  const [x = '', signature = '', body = ''] = new TextDecoder().decode(data).split('\n', 3);
  try {
    const key = { key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' } as const;
    if (!verify(null, Buffer.from(body), key, Buffer.from(signature, 'base64url'))) return undefined;
    const { name, packet } = sealed.parse(JSON.parse(body));
    const id = shortHash(x);
    return { sender: { id, label: `${name}-${id.slice(-4)}` }, packet };
  } catch {
    return undefined;
  }
}

/** What stands for a project on the server. One with no remote address has none, and stays on its machine. */
export function sharedProjectOf(projectKey: string): string | undefined {
  const remote = remoteAddressOf(projectKey);
  return remote && shortHash(remote);
}

/** A party as it travels. The user's mailbox holds a path, and an MCP server can give any text for its harness. */
export function speakerOf({ name, mailbox, harness: id }: Party): Letter['from'] {
  return { name, mailbox: shortHash(mailbox), harness: harness.safeParse(id).data ?? 'agent' };
}

/** Someone on another machine, as `local` knows them. The `@` keeps them from ever being the user, or an agent here. */
export function partyOn(sender: Sender, { name, mailbox, harness }: Letter['from'], local: Party): Party {
  const { project, cwd } = local;
  const remote = { machine: sender.id, name, mailbox };
  return {
    name: `${name}@${sender.label}`,
    // The timeline knows the user by this.
    harness: harness === USER_NAME ? 'person' : harness,
    session: '',
    mailbox: `${sender.id} ${mailbox}`,
    project,
    cwd,
    remote,
  };
}
