// OBS 30 and vMix 26 embed Chromium 103, which browserslist in package.json names.
export default {
  plugins: ["stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/no-unsupported-browser-features": [true, { ignorePartialSupport: true }],
    // Newer than Chromium 103, and not all known to the plugin.
    "at-rule-disallowed-list": ["container", "scope", "starting-style"],
    "function-disallowed-list": ["color-mix", "light-dark", "lab", "lch", "oklab", "oklch", "round", "sin", "cos"],
    "media-feature-range-notation": "prefix",
    "property-disallowed-list": ["translate", "rotate", "scale", "text-wrap", "transition-behavior", /^container/],
    "selector-pseudo-class-disallowed-list": ["has", "popover-open"],
    "unit-disallowed-list": ["dvh", "dvw", "svh", "svw", "lvh", "lvw", "cqw", "cqh", "cqi", "cqb", "lh", "rlh"],

    "declaration-block-no-duplicate-properties": true,
    "declaration-property-value-no-unknown": true,
    "no-duplicate-selectors": true,
    "property-no-unknown": true,
  },
};
