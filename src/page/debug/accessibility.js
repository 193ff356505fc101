// The accessibility audit. The driver has put axe-core into this world.
import { finding } from './findings.js';

/** @returns {Promise<import('./findings.js').Finding[]>} */
export async function auditAccessibility() {
  // Each frame is audited by its own runtime, and preloading would make requests.
  const options = {
    iframes: false,
    preload: false,
    elementRef: true,
    selectors: false,
    resultTypes: ['violations', 'incomplete'],
  };
  const { violations, incomplete } = await /** @type {any} */ (window).axe.run(document, options);
  /** @type {(rule: any, severity: import('runtime').Severity, lead: string) => import('./findings.js').Finding} */
  const toFinding = ({ id, help, nodes }, severity, lead) =>
    finding(
      severity,
      `${lead}${help} (${id})`,
      nodes.map((/** @type {any} */ node) => node.element),
      // A reason that has figures differs from one element to the next; the others only repeat the rule.
      nodes.map((/** @type {any} */ { any, all, none }) => {
        const reason = [...any, ...all, ...none][0]?.message ?? '';
        return /\d/.test(reason) ? reason : '';
      }),
    );
  return [
    ...violations.map((/** @type {any} */ rule) => toFinding(rule, rule.impact ?? 'moderate', '')),
    ...incomplete
      .filter((/** @type {any} */ rule) => rule.id !== 'frame-tested')
      .map((/** @type {any} */ rule) => toFinding(rule, 'note', 'could not be judged: ')),
  ];
}
