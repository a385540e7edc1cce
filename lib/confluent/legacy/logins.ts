import type { Precondition } from 'cdktf';
import { hcl } from '../../terraform/expression';
import { HIDDEN, type PropCheck } from '../../terraform/prop-check';
import { isToken, splitAtTokens } from '../../terraform/tokens';
import type { ClusterDescription } from '../description';
import type { ConfluentLogin } from '../security-props';

/** A text that the chart pastes, unescaped, into JSON, a JAAS line or a properties file. */
interface Pasted {
  readonly prop: string;
  readonly text: string;
  /** Beside those that a properties file cannot hold. */
  readonly forbidden: string;
}

function pastedTexts({ security: { sasl, rbac }, components }: ClusterDescription): Pasted[] {
  const both = (prop: string, login: ConfluentLogin | undefined, inName: string, inPassword = inName): Pasted[] =>
    login
      ? [
          { prop: `${prop}.username`, text: login.username, forbidden: inName },
          { prop: `${prop}.password`, text: login.password, forbidden: inPassword },
        ]
      : [];
  return [
    ...both('sasl', sasl, '="'),
    ...(sasl?.users ?? []).flatMap((user, index) => both(`sasl.users[${index}]`, user, '="')),
    ...both('rbac.ldap.bind', rbac?.ldap.bind, ''),
    ...components.flatMap(({ kind, options }) => both(`${kind}.rbacLogin`, options.rbacLogin, ':"', '"')),
  ];
}

/** In the syntax that JavaScript and Terraform share. */
function faultPattern({ forbidden }: Pasted): string {
  return `^ |[${forbidden}\\\\\\x00-\\x1f]`;
}

const PROBLEM = 'would be cut or corrupted by the Operator 1.x chart';

function fix({ forbidden }: Pasted): string {
  return `Choose one with no leading space, no line break and none of: ${[...forbidden, '\\'].join(' ')}`;
}

export function checkLogins(check: PropCheck, cluster: ClusterDescription): void {
  for (const pasted of pastedTexts(cluster)) {
    const visible = splitAtTokens(pasted.text).map((part, index) => (index % 2 === 0 ? part : 'x'));
    if (new RegExp(faultPattern(pasted)).test(visible.join(''))) check.fail(pasted.prop, HIDDEN, PROBLEM, fix(pasted));
  }
}

/** The same checks for tokens, which only Terraform can see into. */
export function loginPreconditions(cluster: ClusterDescription): Precondition[] {
  return pastedTexts(cluster)
    .filter(({ text }) => isToken(text))
    .flatMap((pasted) => {
      const { prop, text } = pasted;
      const intact = {
        condition: hcl`length(regexall(${faultPattern(pasted)}, sensitive(${text}))) == 0`.toString(),
        errorMessage: `${prop} ${PROBLEM}. ${fix(pasted)}`,
      };
      const notPublished = {
        condition: hcl`sensitive(${text}) != "test123"`.toString(),
        errorMessage: `${prop} is the one in Confluent's published chart. Choose your own.`,
      };
      return /^sasl.*password$/.test(prop) ? [intact, notPublished] : [intact];
    });
}
