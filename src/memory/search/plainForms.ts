/** A stemmer cannot tell that "broke" is "break", or "db" a "database". Each group starts with the plain form. */
const FORMS = `begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, child children,
  choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt,
  find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone,
  grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lose lost, make made,
  mean meant, meet met, override overrode overridden, overwrite overwrote overwritten, pay paid, rebuild rebuilt,
  rewrite rewrote rewritten, run ran, say said, see saw seen, sell sold, send sent, sing sang sung, sleep slept,
  speak spoke spoken, spend spent, stick stuck, take took taken, teach taught, tell told, think thought,
  throw threw thrown, understand understood, win won, write wrote written,
  argument arg args, authentication auth, configuration config configs cfg, database db dbs, dependency dep deps,
  development dev, directory dir dirs, documentation docs, email mail, environment env, javascript js, kubernetes k8s,
  library lib libs, message msg, package pkg, parameter param params, postgres postgresql, production prod,
  repository repo repos, typescript ts`;

export const PLAIN_FORMS: ReadonlyMap<string, string> = new Map(
  FORMS.split(',').flatMap((group) => {
    const [plain = '', ...others] = group.trim().split(' ');
    return others.map((form): [string, string] => [form, plain]);
  }),
);
