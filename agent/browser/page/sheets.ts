// In the page: the rules of its style sheets.

export interface Rule {
  selectorText: string;
  style: CSSStyleDeclaration;
  /** What it applies to depends on a container, a scope or an outer rule, and not on its selector alone. */
  relative: boolean;
}

export function sheetsOf(root: Document | ShadowRoot): CSSStyleSheet[] {
  return [...(root.styleSheets ?? []), ...(root.adoptedStyleSheets ?? [])];
}

function flatten(rules: CSSRuleList, relative: boolean): Rule[] {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? flatten(rule.styleSheet.cssRules, relative) : [];
    if (rule instanceof CSSKeyframesRule) return [];
    const { cssRules, selectorText = '&', style } = rule as Partial<CSSStyleRule>;
    const own = style && (relative || rule instanceof CSSStyleRule) ? [{ selectorText, style, relative }] : [];
    if (!cssRules?.length) return own;
    return [...own, ...flatten(cssRules, relative || /(Style|Container|Scope)Rule$/.test(rule.constructor.name))];
  });
}

/** Throws for a sheet that cannot be read, as another origin's cannot. */
export function rulesIn(sheet: CSSStyleSheet): Rule[] {
  return flatten(sheet.cssRules, false);
}
