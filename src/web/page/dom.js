// Text from a rule file reaches the page only as text nodes, or as markup that the engine has escaped.

/**
 * @template {Element} Type
 * @param {string} id
 * @param {new () => Type} type
 * @returns {Type}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id */
export const layer = (id) => find(id, SVGGElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 * @returns {SVGElement}
 */
export function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => unknown} onclick */
export const button = (label, onclick) => make("button", { type: "button", onclick }, label);

/** @param {string} id @param {() => unknown} action */
export function wire(id, action) {
  const control = find(id, HTMLButtonElement);
  control.onclick = () => (control.ariaDisabled === "true" ? undefined : action());
  return control;
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus. @param {HTMLButtonElement} control @param {boolean} isEnabled */
export function enable(control, isEnabled) {
  control.ariaDisabled = String(!isEnabled);
}

/** Leaves the same text alone, so that a screen reader does not read it again. @param {string} id @param {string} text */
export function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

export const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** It takes no time for whoever has asked for less motion. @param {Element} element @param {Keyframe[]} frames @param {KeyframeAnimationOptions} timing */
export const animate = (element, frames, timing) => element.animate(frames, { easing: "ease-in-out", ...timing, ...(isStill() ? { duration: 0, delay: 0 } : {}) });

/** @param {string} id @param {() => unknown} action */
export function onSubmit(id, action) {
  part(id).onsubmit = (event) => {
    event.preventDefault();
    return action();
  };
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} time */
export const timeStamp = (time) => make("span", { className: "quiet" }, new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }));

/** @param {string} colour */
export function swatch(colour) {
  const element = make("span", { className: "swatch" });
  element.style.background = colour;
  return element;
}

/**
 * Replaces an element's children. The keyboard stays on the control that takes the place of its own.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
  /** @returns {HTMLElement[]} */
  const controls = () => [...parent.querySelectorAll("button, select, input")].filter((one) => one instanceof HTMLElement);
  const place = controls().findIndex((control) => control === document.activeElement);
  parent.replaceChildren(...children);
  controls()[place]?.focus({ preventScroll: true });
}

/** @param {string} svg */
export const svgAddress = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

/** A picture in which, as in any image, no script can run. @param {string} svg @param {string} alt */
export const image = (svg, alt) => make("img", { loading: "lazy", src: svgAddress(svg), alt });

/** Whether the browser allowed it. Without HTTPS it has no clipboard. @param {string} text */
export const copyText = async (text) => (await navigator.clipboard?.writeText(text).then(() => true, () => false)) ?? false;

/** @param {string} name @param {string | Uint8Array} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (contents)], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
