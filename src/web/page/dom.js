// Text from a rule file reaches the page only as text nodes, or as markup that the server has escaped.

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

/** @param {string} id @param {() => unknown} onclick */
export const wire = (id, onclick) => Object.assign(find(id, HTMLButtonElement), { onclick });

/** @param {string} id @param {() => unknown} action */
export function onSubmit(id, action) {
  part(id).onsubmit = (event) => {
    event.preventDefault();
    return action();
  };
}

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

/** A picture in which, as in any image, no script can run. @param {string} svg @param {string} alt */
export const image = (svg, alt) => make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
