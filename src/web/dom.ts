/* Text only ever reaches the page as text nodes, so no name in a game can become markup. */

type Child = Node | string;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

export function svg(tag: string, attributes: Record<string, string | number> = {}, ...children: Child[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Unlike setting `hidden`, it leaves an element that is already so alone, so no style is worked out again. */
export function setHidden(element: HTMLElement, isHidden: boolean): void {
  element.toggleAttribute("hidden", isHidden);
}

const built = new WeakMap<Element, string>();

/** Builds the children again only when `key` has changed. */
export function rebuild(element: Element, key: unknown, build: () => Child[]): void {
  const text = JSON.stringify(key);
  if (built.get(element) !== text) element.replaceChildren(...build());
  built.set(element, text);
}
