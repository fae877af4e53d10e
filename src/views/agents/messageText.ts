import { isUser, type Message, type Party } from '../../core/messages';

export function isUnread({ to, state }: Pick<Message, 'state'> & { readonly to: Pick<Party, 'name'> }): boolean {
  return isUser(to) && state === 'queued';
}

export function stateText({ to, state }: Message): string {
  return isUser(to) ? { queued: 'unread', delivered: 'read', answered: 'answered', refused: 'refused' }[state] : state;
}

export function partiesText({ from, to }: Message): string {
  return [from, to].map((party) => (isUser(party) ? 'you' : party.name)).join(' → ');
}
