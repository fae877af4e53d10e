import * as vscode from 'vscode';
import type { Answer, Question } from '../../core/findings';
import type { Agents } from '../agents/agents';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { harnessName } from '../ui/harnessNames';
import { glimpse, literal } from '../ui/literal';
import { inform } from '../ui/messages';
import { pickOne } from '../ui/picks';
import { facts, projectName } from '../ui/words';
import { alwaysText, CHOICES, choicesFor, questionText, reasonsOf } from './guardText';

const LONGEST_CALL = 70;
const NOT_WAITING = 'That call no longer waits: it was answered elsewhere, or its time ran out.';

export function approvalCommands({ documents }: Context, agents: Agents): Commands {
  const show = (question: Question): Promise<void> => documents.showPlain('Waiting Call', questionText(question));
  const give = async (id: string, answer: Answer): Promise<void> => {
    if (!(await agents.answer(id, answer))) inform(`Your answer came too late. ${NOT_WAITING}`);
  };
  const answerQuestion = async (): Promise<void> => {
    if (agents.questions.length === 0) return inform('No call waits for your answer.');
    const question = await pickOne('Choose a call', agents.questions, (each) => [
      glimpse(each.call, LONGEST_CALL),
      askerOf(each),
    ]);
    if (!question) return;
    await show(question);
    const answer = await pickAnswer(question);
    if (answer) await give(question.id, answer);
  };
  // The editor loses the row of a click that meets a redraw. The answer must not go to another call then.
  const answers = CHOICES.map(({ command, answer }): [string, Commands[string]] => [
    command,
    ([id]) => (id ? give(id, answer) : answerQuestion()),
  ]);
  return {
    ...Object.fromEntries(answers),
    answerQuestion,
    showQuestion: ([id]) => {
      const question = agents.questions.find((each) => each.id === id);
      return question ? show(question) : inform(NOT_WAITING);
    },
  };
}

async function pickAnswer(question: Question): Promise<Answer | undefined> {
  // The first is what a stray Enter chooses.
  const choices = choicesFor(question).toSorted((a, b) => Number(b.answer === 'deny') - Number(a.answer === 'deny'));
  const items = choices.map(({ title, answer }) => ({
    label: title,
    description: answer === 'always' ? literal(alwaysText(question)) : undefined,
    answer,
  }));
  const options = {
    title: literal(facts(askerOf(question), glimpse(question.call, LONGEST_CALL))),
    placeHolder: literal(reasonsOf(question)),
    // The call is open behind it, to be scrolled through.
    ignoreFocusOut: true,
  };
  return (await vscode.window.showQuickPick(items, options))?.answer;
}

function askerOf({ harness, project }: Question): string {
  return facts(harnessName(harness), projectName(project));
}
